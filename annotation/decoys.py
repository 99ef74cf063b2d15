"""Decoys: what the ranker finds in a real work whose lines have been shuffled."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from corpora.work import Kind, Work
from detection.acrostic import Acrostic
from detection.options import ScanOptions

# The best of many shuffles are kept, so that they can pass for candidates.
MOST_ROUNDS = 40
ENOUGH_BYTES = 8 << 20


def make_decoys(
    works: Sequence[Work], options: ScanOptions, count: int, random: np.random.Generator
) -> list[tuple[Work, Acrostic]]:
    """Up to `count`, each with the shuffled work in which it stands."""
    from detection.ranking import rank_works

    real = {
        (acrostic.work, cell.line)
        for acrostic in rank_works(works, options).acrostics
        if acrostic.expected_by_chance < 1
        for cell in acrostic.cells
    }
    # Cues such as set-off initials would favour any jumble of a real acrostic's lines.
    options = replace(options, top=5 * count + 50, cues=False)
    drawn: dict[str, tuple[Work, Acrostic]] = {}
    size = sum(len(work.text) for work in works)
    for rounds in range(1, MOST_ROUNDS + 1):
        shuffled = {work.key: shuffle(work, random) for work in works}
        for acrostic in rank_works([work for work, _ in shuffled.values()], options).acrostics:
            work, origin = shuffled[acrostic.work]
            lines = [int(origin[cell.line]) for cell in sorted(acrostic.cells)]
            if _by_chance(lines, [(work.key, line) in real for line in lines]):
                drawn.setdefault(acrostic.letters, (work, acrostic))
        if len(drawn) >= count and rounds * size >= ENOUGH_BYTES:
            break
    return sorted(drawn.values(), key=lambda decoy: -decoy[1].score)[:count]


def _by_chance(lines: list[int], in_real: list[bool]) -> bool:
    """Not if its letters stayed together, or jumble a real acrostic: the poet chose those."""
    together = [after - before in (0, 1) for before, after in pairwise(lines)]
    return 3 * sum(together) < len(together) and 2 * sum(in_real) <= len(in_real)


def shuffle(work: Work, random: np.random.Generator) -> tuple[Work, NDArray[np.intp]]:
    """Lines change places with others of their kind in their document; the layout stays.

    Also returns where each line came from.
    """
    rows, index = work.rows, np.arange(len(work))
    document = np.searchsorted([d.first_line for d in work.documents], index, side="right")
    fixed = np.isin(rows["kind"], (Kind.HEADING, Kind.SPEAKER))
    origin = np.empty_like(index)
    order = np.where(fixed, index, random.permutation(index))
    origin[np.lexsort((rows["kind"], document))] = np.lexsort((order, rows["kind"], document))

    lines = [work.text[start:end] for start, end in rows[origin][["start", "end"]].tolist()]
    sizes = np.array([len(line) for line in lines])
    table = rows.copy()
    table["end"] = np.cumsum(sizes + 1) - 1
    table["start"] = table["end"] - sizes
    table["marks"] = rows["marks"][origin]
    place = np.argsort(origin)
    moved = replace(
        work,
        text=b"\n".join(lines) + b"\n",
        table=table.tobytes(),
        variants={int(place[line]): found for line, found in work.variants.items()},
        languages={int(place[line]): code for line, code in work.languages.items()},
    )
    return moved, origin
