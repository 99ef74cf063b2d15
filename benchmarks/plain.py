"""CPU time to read folders of plain text or wikiextractor files, against a bare split into lines.

python benchmarks/plain.py FOLDER...
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from corpora.reading import read_works
from corpora.source import Report


def split(folder: Path) -> int:
    files = filter(Path.is_file, folder.rglob("*"))
    return sum(len(file.read_bytes().decode(errors="replace").splitlines()) for file in files)


def read(folder: Path) -> int:
    return sum(map(len, read_works([folder], Report(), language="en")))


def best_of_three(job: Callable[[], int]) -> tuple[float, int]:
    timings = []
    for _ in range(3):
        start = time.process_time()
        count = job()
        timings.append((time.process_time() - start, count))
    return min(timings)


if __name__ == "__main__":
    for folder in map(Path, sys.argv[1:]):
        size = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
        bare, _ = best_of_three(partial(split, folder))
        ours, lines = best_of_three(partial(read, folder))
        print(f"{folder}: {size / 1e6:.0f} MB, {lines:,} lines, {ours:.2f} s, {ours / bare:.1f}x")
