"""Check `expected_by_chance` against what a background corpus really gives.

python -m benchmarks.chance ../shared/data/background [LANGUAGE...] [--each-pattern | --shuffled]
"""

import argparse
import json
import random
import tarfile
from bisect import bisect
from collections import defaultdict
from itertools import accumulate
from pathlib import Path

from corpora.languages import language
from corpora.reading import read_text
from detection.languages import model_path
from detection.languages.model import Model
from detection.options import DEFAULT_PATTERNS, PATTERN_NAMES, ScanOptions
from detection.ranking import rank_works

EXPECTED, PLANTED, SHUFFLED = 100, 500, 200
SURE = 0.01


def background(archive: Path) -> list[str]:
    with tarfile.open(archive) as tar:
        files = [file.read() for member in tar if (file := tar.extractfile(member))]
    return [json.loads(record)["text"] for file in files for record in file.splitlines()]


def planted_poems(code: str, texts: list[str], rng: random.Random) -> list[str]:
    """Pairs of the language's words, spelt with unrelated lines."""
    spell, lines = language(code).spell, defaultdict(list)
    for text in texts:
        for line in text.split("\n")[::5]:
            if 20 < len(line) < 60:
                lines[spell(line[:4])[:1]].append(line)
    words = map(spell, list(Model.load(model_path(code, "default")).words)[200:5000])
    usable = [word for word in words if all(len(lines[letter]) > 5 for letter in word)]
    messages = ("".join(rng.sample(usable, 2)) for _ in range(PLANTED))
    return ["\n".join(rng.choice(lines[letter]) for letter in message) for message in messages]


def accidents(
    code: str, texts: list[str], planted: set[str], patterns: tuple[str, ...] = DEFAULT_PATTERNS
) -> tuple[int, int] | None:
    """The results, planted ones aside, down to where 100 are expected, if the list goes so far.

    Then those of them that are under SURE by chance, and so no accidents.
    """
    works = [read_text(text, str(n), code) for n, text in enumerate(texts) if text.strip()]
    ranking = rank_works(works, ScanOptions(code, patterns, top=2000))
    if not ranking.acrostics or ranking.acrostics[-1].expected_by_chance < EXPECTED:
        return None
    odds = [
        a.expected_by_chance
        for a in ranking.acrostics
        if not any(pair in planted for pair in _pairs(list(a.quotation.values())))
    ]
    return sum(each <= EXPECTED for each in odds), sum(each < SURE for each in odds)


def _pairs(lines: list[str]) -> list[str]:
    return [
        one.strip()[-12:] + other.strip()[-12:]
        for one, other in zip(lines, lines[1:], strict=False)
    ]


def each_pattern(folder: Path, languages: list[str]) -> None:
    for code in languages:
        texts = [text[:200_000] for text in background(folder / f"{code}.tar.xz")]
        random.Random(0).shuffle(texts)
        texts = texts[: bisect(list(accumulate(map(len, texts))), 6_000_000)]
        print(
            code,
            {name: accidents(code, texts, set(), (name,)) for name in PATTERN_NAMES},
            flush=True,
        )


def shuffled(folder: Path, languages: list[str]) -> None:
    """Corpora of 1 to 30 kB, whose lines have changed places and whose blank lines have not."""
    rng, lucky = random.Random(0), 0
    texts = {code: background(folder / f"{code}.tar.xz") for code in languages}
    for number in range(SHUFFLED):
        code, size, text = languages[number % len(languages)], int(1000 * 30 ** rng.random()), ""
        while len(text) < size:
            text += f"{rng.choice(texts[code])[:size]}\n\n"
        rows = text[:size].split("\n")
        lines = rng.sample(filled := [row for row in rows if row], len(filled))
        work = read_text("\n".join(row and lines.pop() for row in rows), "Shuffled", code)
        best = rank_works([work], ScanOptions(code, top=1)).acrostics
        lucky += bool(best) and best[0].expected_by_chance < 0.05
    print(f"Of {SHUFFLED} shuffled corpora, {lucky} have a best result under 0.05.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("background", type=Path, help="a folder of LANGUAGE.tar.xz")
    parser.add_argument("languages", nargs="*")
    parser.add_argument("--each-pattern", action="store_true", help="on 6 MB, with none planted")
    parser.add_argument("--shuffled", action="store_true", help="the best results of small corpora")
    args = parser.parse_args()
    archives = sorted(args.background.glob("*.tar.xz"))
    args.languages = args.languages or [path.name.partition(".")[0] for path in archives]
    if args.shuffled:
        return shuffled(args.background, args.languages)
    if args.each_pattern:
        return each_pattern(args.background, args.languages)
    print(f"Results where {EXPECTED} are expected, and under {SURE}; then with {PLANTED} planted")
    for code in args.languages:
        rng, texts = random.Random(0), background(args.background / f"{code}.tar.xz")
        before, poems = accidents(code, texts, set()), planted_poems(code, texts, rng)
        for poem in poems:
            host = rng.randrange(len(texts))
            stanzas = texts[host].split("\n\n")
            stanzas.insert(rng.randint(0, len(stanzas)), poem)
            texts[host] = "\n\n".join(stanzas)
        planted = {pair for poem in poems for pair in _pairs(poem.split("\n"))}
        print(f"{code:4}{before!s:>12}{accidents(code, texts, planted)!s:>12}", flush=True)


if __name__ == "__main__":
    main()
