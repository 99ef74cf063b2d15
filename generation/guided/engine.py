"""Write a poem line by line, each held to its letters, rhyme and syllables."""

import os
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import torch

from acrostica.errors import Refusal
from generation.brief import Brief, Line, marked, plain
from generation.guided.lexicon import Lexicon
from generation.guided.model import load_model
from generation.guided.plan import Plan
from generation.guided.prompt import associations, preamble, prompt
from generation.guided.search import search_line
from generation.guided.tree import Tree
from generation.verse import WORD

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
CANDIDATES = 5
MOST_CONTEXT = 500  # tokens; then the model starts again from the last lines


class Engine:
    def __init__(self, model: str) -> None:
        self.tokenizer, self.model = load_model(
            model or os.environ.get("ACROSTICA_GUIDED_MODEL") or DEFAULT_MODEL
        )
        self.lexicon = Lexicon(self.tokenizer)

    @cached_property
    def primed(self) -> Tree:
        tree = Tree(self.model)
        tree.extend(preamble(self.tokenizer))
        return tree

    @torch.inference_mode()
    def write(self, brief: Brief) -> Iterator[Line]:
        hidden = brief.hidden()
        lines = [brief.kept(number) for number in range(len(hidden))]
        random = np.random.default_rng(brief.seed)
        tree = self.primed.copy()
        related = tree.extend(associations(self.tokenizer, brief.subject))
        tree.rewind(self.primed.trunk)
        plan = Plan(self.lexicon, self.tokenizer, brief, related[0].numpy(), random)
        unread = prompt(self.tokenizer, brief.subject, [])
        for number, letters in enumerate(hidden):
            if lines[number]:
                unread += self.tokenizer.encode(f"{lines[number]}\n", add_special_tokens=False)
                yield marked(lines[number], letters)
                continue
            if tree.trunk + len(unread) > MOST_CONTEXT:
                tree.rewind(self.primed.trunk)
                unread = prompt(self.tokenizer, brief.subject, lines[:number][-4:])
            start = tree.extend(unread)
            written = {tuple(WORD.findall(plain(line))) for line in lines}
            for rules in plan.rules(lines, number):
                found = search_line(tree, start, rules, brief.candidates or CANDIDATES, random)
                if found := [f for f in found if tuple(WORD.findall(plain(f.text))) not in written]:
                    break
                tree.prune(())
            else:
                raise Refusal(f"Found no new line {number + 1} with its letters and that length.")
            tree.prune(found[0].path)
            unread = list(dict.fromkeys([found[0].stop, self.lexicon.newline]))
            lines[number] = found[0].text
            yield marked(lines[number], letters, plan.note(lines, number))
