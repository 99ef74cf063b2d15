"""How many verses of plain texts get the number that a TEI edition of the same poem gives them.

python -m benchmarks.line_numbers PLAIN_LIBRARY TEI_LIBRARY
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from corpora.reading import read_works
from corpora.source import Report
from corpora.text.letters import fold
from corpora.work import Kind, Work

OPENING = 24  # letters, by which a verse is known in another edition
ENOUGH = 50  # verses in common, for two files to be of one work
_NUMBER = re.compile(r"(\d+)[a-z]?$")
_ALIKE = str.maketrans("vj", "ui")


def verses(work: Work) -> Iterator[tuple[str, str]]:
    for line in work.lines():
        if line.kind == Kind.VERSE and (number := _NUMBER.search(line.citation)):
            opening = fold(line.text).lower().translate(_ALIKE)[:OPENING]
            if len(opening) == OPENING:
                yield opening, number[1]


def main(plain: Path, tei: Path) -> None:
    numbers: dict[str, set[str]] = {}
    for work in read_works([tei], Report(), "la"):
        for opening, number in verses(work):
            numbers.setdefault(opening, set()).add(number)
    total: Counter[bool] = Counter()
    for work in read_works([plain], Report(), "la"):
        same = Counter(n in numbers[opening] for opening, n in verses(work) if opening in numbers)
        if same.total() >= ENOUGH:
            total += same
            print(f"{same[True] / same.total():6.1%} of {same.total():5,}  {work.key}")
    print(f"{total[True] / total.total():6.1%} of {total.total():,} verses")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
