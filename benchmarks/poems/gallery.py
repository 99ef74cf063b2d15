"""Print docs/generated-poems.md: the first ten poems of each engine, with no selection."""

from argparse import ArgumentParser
from pathlib import Path

from benchmarks.poems.sample import WORDS, read
from generation import engines
from generation.brief import ENGINES, Brief

CHINESE = (
    "春夏秋冬 风花雪月 山高水长 一帆风顺 生日快乐 天长地久 海阔天空 万事如意 鸟语花香 学无止境"
)
HEAD = """\
# Generated poems

The first ten poems of each [engine](generation.md), with no selection. The English words are the
first ten of Agarwal and Kann's Table 4, and the seeds run from 1 to 10. The first comes from
`acrostica generate alone --engine guided --seed 1`. Another processor or PyTorch release may round
differently and so write another poem. `python -m benchmarks.poems.gallery` prints this page."""


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("poems", type=Path, nargs="?", help="what `sample` has already written")
    path = parser.parse_args().poems
    written = {(poem["name"], poem["word"]): poem["lines"] for poem in (read(path) if path else [])}
    print(HEAD)
    sections = [(engine, engine, WORDS[:10]) for engine in ENGINES]
    for title, engine, words in [*sections, ("steerable in Chinese", "steerable", CHINESE.split())]:
        poems = [
            written.get((engine, word))
            or [line.text for line in engines.write(Brief(word, engine, seed))]
            for seed, word in enumerate(words, 1)
        ]
        print(f"\n## {title}\n\n```text", "\n\n".join(map("\n".join, poems)), "```", sep="\n")


if __name__ == "__main__":
    main()
