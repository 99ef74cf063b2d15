"""Time the TEI reader against a bare lxml parse of the same files.

python -m benchmarks.tei FILE_OR_FOLDER...
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from lxml import etree

from corpora.formats import tei
from corpora.source import Report, Source

ROUNDS = 9


def parse(source: Source) -> None:
    # Without `recover`, lxml would stop at the first undeclared entity of a P4 file.
    etree.fromstring(source.path.read_bytes(), etree.XMLParser(recover=True))


def read(source: Source) -> None:
    list(tei.read(source, Report()))


def seconds(task: Callable[[], None]) -> float:
    start = time.process_time()
    task()
    return time.process_time() - start


def main(paths: list[Path]) -> None:
    files = [file for path in paths for file in sorted(path.rglob("*.xml")) or [path]]
    sources = [s for s in map(Source.at, files) if tei.recognises(s.name, s.head())]
    rows = []
    for source in sources:
        rounds = [[seconds(partial(f, source)) for f in (parse, read)] for _ in range(ROUNDS)]
        rows.append((source.name, source.size, *map(min, zip(*rounds, strict=True))))
    rows.append(("all", *(sum(row[column] for row in rows) for column in (1, 2, 3))))
    print(f"{'file':40} {'kB':>7} {'lxml ms':>8} {'read ms':>8} {'ratio':>6}")
    for name, size, bare, full in rows:
        print(
            f"{name[:40]:40} {size / 1e3:7.0f} {bare * 1e3:8.2f} {full * 1e3:8.2f} {full / bare:6.1f}"
        )


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
