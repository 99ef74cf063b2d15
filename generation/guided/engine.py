"""Write a poem line by line, each held to its letters, rhyme and syllables."""

import os
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from acrostica.errors import Refusal
from generation.brief import Brief, Line, last_word, marked, plain
from generation.guided.lexicon import Lexicon
from generation.guided.model import Tree, load_model
from generation.guided.rules import Rules
from generation.guided.search import search_line
from generation.verse import WORD

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CANDIDATES = 8
SYLLABLES = range(8, 12)
RECENT = 12  # lines whose words are avoided
MOST_CONTEXT = 500  # tokens; then the model starts again from the last lines
REPEATED = 4.0
EVERYDAY = 9000  # the commonest words, among which a rhyme is likely to be found


class Engine:
    def __init__(self, model: str) -> None:
        self.tokenizer, self.model = load_model(
            model or os.environ.get("ACROSTICA_GUIDED_MODEL") or DEFAULT_MODEL
        )
        self.lexicon = Lexicon(self.tokenizer)

    @torch.inference_mode()
    def write(self, brief: Brief) -> Iterator[Line]:
        hidden = brief.hidden()
        lines = [brief.kept(number) for number in range(len(hidden))]
        random = np.random.default_rng(brief.seed)
        tree, unread = Tree(self.model), prompt(self.tokenizer, brief, [])
        for number, letters in enumerate(hidden):
            if lines[number]:
                unread += self.tokenizer.encode(f"{lines[number]}\n", add_special_tokens=False)
                yield marked(lines[number], letters)
                continue
            if tree.trunk + len(unread) > MOST_CONTEXT:
                tree, unread = Tree(self.model), prompt(self.tokenizer, brief, lines[:number][-4:])
            start = tree.extend(unread)
            stops = [".", "!"] if number + 1 == len(lines) else list(self.lexicon.stops)
            written = {tuple(WORD.findall(plain(line))) for line in lines}
            for rules, note in line_rules(self.lexicon, self.tokenizer, brief, lines, number):  # noqa: B007
                found = search_line(
                    tree, start, rules, stops, brief.candidates or CANDIDATES, random
                )
                if found := [f for f in found if tuple(WORD.findall(plain(f.text))) not in written]:
                    break
                tree.prune(())
            else:
                raise Refusal(f"Found no new line {number + 1} with its letters and that length.")
            tree.prune(found[0].path)
            unread = [found[0].stop, self.lexicon.newline]
            lines[number] = found[0].text
            yield marked(lines[number], letters, note)


def prompt(tokenizer: Any, brief: Brief, lines: list[str]) -> list[int]:
    title = brief.subject.title()
    if tokenizer.chat_template:
        messages = [
            {"role": "system", "content": "You are a poet."},
            {"role": "user", "content": f"Write a rhyming poem about {brief.subject}."},
        ]
        text = tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
        text += f"{title}\n\n"
    else:
        text = f"{tokenizer.bos_token or ''}A poem about {brief.subject}\n\n{title}\n\n"
    return tokenizer.encode(text + "".join(f"{line}\n" for line in lines), add_special_tokens=False)


def default_scheme(brief: Brief) -> str:
    """Couplets, which small models write most readily. Given last letters seldom allow rhyme."""
    return "AA" if brief.pattern == "line" else "NONE"


def line_rules(
    lexicon: Lexicon, tokenizer: Any, brief: Brief, lines: list[str], number: int
) -> Iterator[tuple[Rules, str]]:
    """The rules for a line and then, should no line meet them, looser ones with a note."""
    hidden = brief.hidden()
    partners = brief.rhyme_groups(default_scheme(brief))[number]
    near = [line for line in lines[max(0, number - RECENT) : number + RECENT] if line]
    costs = REPEATED * (lexicon.rows_of(WORD.findall(plain(" ".join(near)))) & ~lexicon.small)
    costs += (
        1.5 * REPEATED * (lexicon.is_head & lexicon.rows_of([plain(t.split()[0]) for t in near]))
    )
    costs += 0.3 * lexicon.small + 2.5 * lexicon.possessive  # the easy ways to pad out a line
    poem = tokenizer.encode("\n".join(near), add_special_tokens=False)
    length = brief.length(number)
    syllables = range(length, length + 1) if length else SYLLABLES

    def endings_of(line: int) -> NDArray[np.bool_]:
        final = hidden[line].get(-1)
        return lexicon.last == final if final else np.ones_like(lexicon.leaning)

    def rules(endings: NDArray[np.bool_], ending_costs: NDArray[np.floating]) -> Rules:
        return Rules(
            lexicon, hidden[number].get(0, ""), endings, syllables, costs, ending_costs, poem
        )

    answered = [last_word(lines[other]) for other in partners if lines[other]]
    fresh = ~lexicon.leaning & ~lexicon.rows_of([*map(last_word, near), *answered])
    endings, ending_costs = endings_of(number) & fresh, 2.0 * lexicon.small
    if answered:
        yield rules(endings & lexicon.rhyming_with(answered), ending_costs), ""
    elif partners:
        # Prefer an ending that leaves the other lines of the rhyme many everyday words.
        everyday = fresh & ~lexicon.is_head & (lexicon.word < EVERYDAY) & (lexicon.rhymes > 0)
        families = [
            np.bincount(lexicon.rhymes, everyday & endings_of(other), len(lexicon.rhyme_numbers))
            for other in partners
        ]
        choice = np.min(families, axis=0)[lexicon.rhymes] - len(partners)
        scarcity = 1.5 * np.log(20 / choice.clip(1, 20))
        heard = np.isin(lexicon.rhymes, lexicon.rhymes[lexicon.rows_of([*map(last_word, near)])])
        yield rules(endings & (choice > 0), ending_costs + scarcity + REPEATED * heard), ""
    note = f"Line {number + 1} has no rhyme: no word fits." if answered else ""
    yield rules(endings, ending_costs), note
    yield rules(endings_of(number), ending_costs), note
