"""Time the TEI reader against a bare lxml parse of the same files.

python -m benchmarks.tei FILE_OR_FOLDER...
"""

import sys
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from lxml import etree

from corpora.formats import tei
from corpora.source import Report, Source

ROUNDS = 9


def parse(source: Source) -> None:
    # Without `recover`, lxml would stop at the first undeclared entity of a P4 file.
    etree.fromstring(source.path.read_bytes(), etree.XMLParser(recover=True))


def read(source: Source) -> None:
    list(tei.read(source, Report()))


def milliseconds(task: Callable[[], None]) -> float:
    """The best of several turns in a row: malloc charges the freeing of a tree to the next turn."""
    return min(timeit.repeat(task, timer=time.process_time, number=1, repeat=ROUNDS)[1:]) * 1e3


def main(paths: list[Path]) -> None:
    files = [file for path in paths for file in sorted(path.rglob("*.xml")) or [path]]
    sources = [s for s in map(Source.at, files) if tei.recognises(s.name, s.head())]
    print(f"{'file':40} {'kB':>7} {'lxml ms':>8} {'read ms':>8} {'ratio':>6}")
    totals = np.zeros(3)
    for source in sources:
        figures = [source.size / 1e3, *(milliseconds(partial(f, source)) for f in (parse, read))]
        show(source.name, *figures)
        totals += figures
    show("all", *totals)


def show(name: str, size: float, bare: float, full: float) -> None:
    print(f"{name[:40]:40} {size:7.0f} {bare:8.2f} {full:8.2f} {full / bare:6.1f}")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
