"""Table 1 of Shen et al.: how often steerable's first draw obeys its controls, unaided."""

import math
from argparse import ArgumentParser
from collections import Counter
from itertools import pairwise
from pathlib import Path
from random import Random

import torch

from generation.steerable.network import Transformer
from generation.steerable.training import draw_controls, line_pairs
from generation.steerable.vocabulary import RHYME_OF
from generation.storage import find_weights
from generation.verse import read_poems


def bigrams(lines: list[list[str]]) -> list[tuple[str, str]]:
    return [pair for line in lines for pair in pairwise(["^", *line, "$"])]


def bigram_perplexity(lines: list[list[str]], training: list[list[str]]) -> float:
    """Under an interpolated Kneser-Ney model. The paper does not say how it smooths."""
    pairs = Counter(bigrams(training))
    heads = Counter(word for word, _ in pairs.elements())
    followers, leaders = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)

    def probability(a: str, b: str) -> float:
        novel = (leaders[b] + 1) / (len(pairs) + len(leaders) + 1)
        if not heads[a]:
            return novel
        return (max(pairs[a, b] - 0.75, 0) + 0.75 * followers[a] * novel) / heads[a]

    logs = [math.log(probability(*pair)) for pair in bigrams(lines)]
    return math.exp(-sum(logs) / len(logs))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=RHYME_OF)
    parser.add_argument("verse", nargs="+", type=Path, help="what the model was trained on")
    parser.add_argument("--lines", type=int, default=30_000)
    args = parser.parse_args()
    network, _ = Transformer.load(find_weights(f"steerable-{args.language}"))
    poems = list(read_poems(args.verse))
    training = [b for _, b in line_pairs((p for p in poems if not p.held_out), args.language)]
    seen = set(map(tuple, training))
    held_out = line_pairs((poem for poem in poems if poem.held_out), args.language)
    held_out = [pair for pair in held_out if tuple(pair[1]) not in seen]
    random, generator = Random(0), torch.Generator().manual_seed(0)
    pairs = sorted(random.sample(held_out, min(args.lines, len(held_out))), key=lambda p: len(p[1]))
    prompts = [
        (a, draw_controls(b, random.randint(1, 3), network.vocabulary, random)) for a, b in pairs
    ]
    batches = (prompts[start : start + 200] for start in range(0, len(prompts), 200))
    lines = [line for batch in batches for line, _ in network.write(batch, generator)]
    results = [(line, controls) for line, (_, controls) in zip(lines, prompts, strict=True)]
    rhyme_of = RHYME_OF[args.language]
    checks = {
        "position": [line[p : p + 1] == [w] for line, c in results for p, w in c.hidden.items()],
        "rhyme": [rhyme_of("".join(line[-1:])) == c.rhyme for line, c in results if c.rhyme],
        "length": [len(line) == c.length for line, c in results],
    }
    for name, passed in checks.items():
        print(f"{name}: {sum(passed) / len(passed):.2%} of {len(passed)}")
    samples = {
        "training": random.sample(training, min(len(lines), len(training))),
        "held-out": [line for _, line in pairs],
        "generated": lines,
    }
    for name, sample in samples.items():
        print(f"bigram perplexity of {name} lines: {bigram_perplexity(sample, training):.1f}")


if __name__ == "__main__":
    main()
