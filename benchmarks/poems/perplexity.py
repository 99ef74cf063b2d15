"""Perplexity of poet's or steerable's weights on held-out verse, with the full softmax."""

from argparse import ArgumentParser
from pathlib import Path
from random import Random

import torch
from torch.nn import functional

from generation.poet.stanzas import stanzas_of
from generation.poet.writer import Poet
from generation.steerable.network import Transformer
from generation.steerable.training import draw_controls, line_pairs
from generation.steerable.vocabulary import END, PAD, START
from generation.training import padded
from generation.verse import Poem, read_poems


def poet(weights: Path, poems: list[Poem]) -> str:
    model = Poet(str(weights)).model
    stanzas = list(stanzas_of(poem for poem in poems if poem.topics))
    given, withheld = (model.perplexity(stanzas, topics) for topics in (True, False))
    return f"{given:.1f} on {len(stanzas)} stanzas, or {withheld:.1f} with the topic withheld"


@torch.no_grad()
def steerable(weights: Path, poems: list[Poem]) -> str:
    """Given the line before, the length, the rhyme, and the words outside the vocabulary."""
    network, _ = Transformer.load(weights)
    vocabulary, random = network.vocabulary, Random(0)
    pairs = line_pairs(poems, vocabulary.language)
    pairs = sorted(random.sample(pairs, min(len(pairs), 5000)), key=lambda pair: len(pair[1]))
    table, losses = network.embed(torch.arange(len(network.bias))), []
    for start in range(0, len(pairs), 100):
        batch = pairs[start : start + 100]
        prompts = [(before, draw_controls(line, 0, vocabulary, random)) for before, line in batch]
        ids = padded([[START, *vocabulary.encode(line), END] for _, line in batch], table.device)
        states, written = network.decode(ids[:, :-1], *network.encode(prompts)), ids[:, 1:] != PAD
        logits = functional.linear(states[written], table, network.bias)
        losses.append(functional.cross_entropy(logits, ids[:, 1:][written], reduction="none"))
    return f"{torch.cat(losses).mean().exp():.1f} on {len(pairs)} lines"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("engine", choices=("poet", "steerable"))
    parser.add_argument("verse", nargs="+", type=Path, help="what the models were trained on")
    parser.add_argument("--weights", nargs="+", type=Path, required=True, help="of one vocabulary")
    args = parser.parse_args()
    poems = [poem for poem in read_poems(args.verse) if poem.held_out]
    for weights in args.weights:
        print(f"{weights}: {(poet if args.engine == 'poet' else steerable)(weights, poems)}")


if __name__ == "__main__":
    main()
