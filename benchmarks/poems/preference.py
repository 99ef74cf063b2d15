"""Compare `guided` with that of another checkout: poems, times, and blind pairs for a judge.

`write CHECKOUT POEMS` writes a poem for each word with that checkout's engine. `pairs OURS THEIRS`
prints each pair twice, in both orders. With `--verdicts`, a file with each pair's number and
the judge's A or B, it prints how often ours was preferred.
"""

import json
import sys
import time
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path
from random import Random

WORDS = """
    meadow thunder candle daughter bridge autumn piano courage island baker window journey frost
    garden puppy mirror desert silence uncle harbor patience tulip clock village dream apple forest
    wedding spider letter mountain kitchen rainbow tiger school treasure bread winter blanket
    birthday
""".split()  # noqa: SIM905


def write(args: Namespace) -> None:
    sys.path.insert(0, str(args.checkout))
    from generation import engines
    from generation.brief import Brief, last_word
    from generation.rhyme import rhymes

    list(engines.write(Brief("go", seed=0, model=args.model)))
    poems, times = {}, []
    for seed, word in enumerate(WORDS[-args.words :], 1):
        start = time.perf_counter()
        poems[word] = [
            line.text for line in engines.write(Brief(word, seed=seed, model=args.model))
        ]
        times += [time.perf_counter() - start] * (len(word) == 8)
    args.poems.write_text(json.dumps(poems, indent=1))
    ends = [list(map(last_word, lines)) for lines in poems.values()]
    couplets = [rhymes(*pair) for own in ends for pair in zip(own[::2], own[1::2], strict=False)]
    counts = Counter(word for own in ends for word in own)
    spelt = sum("".join(line[0] for line in p).lower() == word for word, p in poems.items())
    print(f"{spelt} of {len(poems)} spelt; {sum(couplets)} of {len(couplets)} couplets rhyme")
    print(f"commonest endings of {counts.total()} lines: {counts.most_common(3)}")
    print(f"eight lines take {sum(times) / len(times):.2f} s (mean of {len(times)})")


def pairs(args: Namespace) -> None:
    ours, theirs = (json.loads(path.read_text()) for path in (args.ours, args.theirs))
    shown = [(word, side) for word in ours for side in "AB"]
    Random(0).shuffle(shown)
    if args.verdicts:
        verdicts = zip(args.verdicts.read_text().split()[1::2], shown, strict=True)
        print(f"ours in {sum(said == side for said, (_, side) in verdicts)} of {len(shown)}")
        return
    for number, (word, side) in enumerate(shown, 1):
        first, second = (ours[word], theirs[word]) if side == "A" else (theirs[word], ours[word])
        print(f"## {number}. {word}", "A:", *first, "B:", *second, "", sep="\n")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for run, paths in ((write, ("checkout", "poems")), (pairs, ("ours", "theirs"))):
        command = commands.add_parser(run.__name__)
        command.set_defaults(run=run)
        for name in paths:
            command.add_argument(name, type=Path)
    commands.choices["write"].add_argument("--model", default="")
    commands.choices["write"].add_argument("--words", type=int, default=len(WORDS), help="the last")
    commands.choices["pairs"].add_argument("--verdicts", type=Path)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
