"""Time eight-line poems against a plain `generate` loop, with every model already loaded.

The baseline is beam search with its cache, line by line, over guided's model in float32, with
guided's prompt, rules and number of candidates.
"""

import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import torch
from transformers import AutoModelForCausalLM, LogitsProcessorList

from generation import engines
from generation.brief import ENGINES, Brief
from generation.guided.engine import CANDIDATES, DEFAULT_MODEL, line_rules, prompt
from generation.guided.rules import Draft, Rules
from generation.pretrained import fetch

WORDS = ["laughter", "marriage", "tomorrow", "blizzard"]


def constrain(
    rules: Rules, drafts: dict[tuple, Draft], start: int, ids: torch.Tensor, scores: torch.Tensor
) -> torch.Tensor:
    allowed = torch.full_like(scores, -torch.inf)
    stops = list(rules.lexicon.stops.values())
    for row, tokens in enumerate(map(tuple, ids[:, start:].tolist())):
        if tokens not in drafts:
            before = drafts.get(tokens[:-1])
            if before is None or not any(
                tokens[-1] in rules.choices(before, c)[0] for c in (False, True)
            ):
                continue  # a beam that was filled up with a forbidden token
            drafts[tokens] = rules.advance(before, tokens[-1])
        for closing in (False, True):
            following, costs = rules.choices(drafts[tokens], closing)
            allowed[row, following] = scores[row, following] - torch.from_numpy(costs).float()
        if rules.finish(drafts[tokens]):
            allowed[row, stops] = scores[row, stops]
    return allowed


def baseline(model: Any, guided: Any, brief: Brief) -> list[str]:
    lines = [""] * len(brief.hidden())
    for number in range(len(lines)):
        ids = torch.tensor([prompt(guided.tokenizer, brief, lines[:number])])
        rules, _ = next(line_rules(guided.lexicon, guided.tokenizer, brief, lines, number))
        output = model.generate(
            ids,
            attention_mask=torch.ones_like(ids),
            num_beams=CANDIDATES,
            early_stopping=True,
            max_new_tokens=30,
            eos_token_id=list(guided.lexicon.stops.values()),
            logits_processor=LogitsProcessorList(
                [partial(constrain, rules, {(): Draft()}, ids.shape[1])]
            ),
        )
        lines[number] = guided.tokenizer.decode(output[0, ids.shape[1] :], skip_special_tokens=True)
    return lines


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--poems", type=int, default=len(WORDS))
    words = WORDS[: parser.parse_args().poems]
    model = fetch(AutoModelForCausalLM, DEFAULT_MODEL, dtype=torch.float32)
    writers: dict[str, Callable[[Brief], Iterable]] = {
        "baseline": partial(baseline, model, engines.load("guided", ""))
    }
    writers |= {name: engines.load(name, "").write for name in ENGINES}
    times = {name: torch.zeros(2) for name in writers}
    for turn, word in enumerate(["go", *words]):  # the first warms up
        for name, write in writers.items():
            wall, cpu = time.perf_counter(), time.process_time()
            lines = list(write(Brief(word, seed=1, candidates=CANDIDATES)))
            spent = torch.tensor([time.perf_counter() - wall, time.process_time() - cpu])
            times[name] += spent / len(words) if turn else 0
            if name == "baseline" and turn == 1:
                print(*lines, sep="\n")
    print(f"{len(words)} poems, {torch.get_num_threads()} threads")
    print("| Writer | Seconds | CPU seconds | Times as fast, by CPU |")
    for name, (seconds, cpu_seconds) in times.items():
        ratio = times["baseline"][1] / cpu_seconds
        print(f"| {name} | {seconds:.2f} | {cpu_seconds:.2f} | {ratio:.1f} |")


if __name__ == "__main__":
    main()
