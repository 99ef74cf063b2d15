from collections.abc import Iterable, Iterator

import numpy as np

from acrostica.compiled import kernel
from detection.patterns.pattern import Pattern
from detection.ranker.batch import Batch
from detection.ranker.runs import Places
from detection.ranker.strand import Strand
from detection.ranker.weighing import SplitStrand

ORDINALS = {2: "2nd", 3: "3rd"}


def every(step: int) -> str:
    return f"every {ORDINALS.get(step, f'{step}th')} line"


def at_steps(batch: Batch, lines: Strand, steps: Iterable[int]) -> Iterator[Strand]:
    """`steps` must rise."""
    bounds, edges, reach = SplitStrand.by_work(batch, lines).bounds, lines.edges.copy(), 1
    for step in steps:
        # Each line takes the greatest edge since the line that is a step before it.
        for back in range(reach, step):
            np.maximum(edges[back:], lines.edges[:-back], out=edges[back:])
        reach = step
        for phase in range(step):
            which = _every(step, phase, bounds)
            yield lines.picked(which, edges=edges.take(which), detail=every(step))


@kernel
def _every(step: int, phase: int, bounds: Places) -> Places:
    """The count begins afresh in each work."""
    which, count = np.empty(bounds[-1] // step + len(bounds), np.int64), 0
    for work in range(len(bounds) - 1):
        for at in range(bounds[work] + phase, bounds[work + 1], step):
            which[count] = at
            count += 1
    return which[:count]


PATTERN = Pattern(
    "alternate",
    "alternate lines",
    "The initial of every second, third or fourth line",
    lambda batch: at_steps(batch, batch.initials, (2, 3, 4)),
    ways=9,
    order=100,
    default=True,
)
