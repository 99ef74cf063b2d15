"""The first pass: the runs of a strand that read best as words."""

import heapq
from typing import Any

import numpy as np
from numpy import uint64 as u
from numpy.typing import NDArray

from acrostica.compiled import kernel
from detection.ranker.program import read, stretch
from detection.ranker.runs import NEVER, Odds, Places, Runs, Vocabulary, Weighed
from detection.ranker.table import PLACE, length_of, score_of, trace


def whole(bounds: Places) -> Places:
    """Each part of a strand as one passage."""
    return np.column_stack((bounds[:-1], bounds[1:], bounds[1:]))


@kernel
def best_runs(
    strand: Weighed, passages: Places, vocabulary: Vocabulary, odds: Odds, floor: float
) -> Runs:
    """Runs that do not overlap and score at least `floor`, in no order.

    A row of `passages` has the start and stop of one, and the end of the part that it lies in.
    """
    size, longest = len(strand.letters), 0
    for index in range(len(passages)):
        longest = max(longest, passages[index, 1] - passages[index, 0])
    table, taken = np.empty(longest + 1, PLACE), np.zeros(size, np.bool_)
    words, faults = np.zeros(size, np.int32), np.zeros(size, np.uint8)
    starts, stops, scores = np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size)
    count = 0
    for index in range(len(passages)):
        low, high, end = passages[index, 0], passages[index, 1], passages[index, 2]
        read(stretch(strand, low, high, end), vocabulary, odds, table, False)
        for _, stop in _endings(table, high - low, floor):
            place = table[stop]
            start, free = table[stop - length_of(place["last"])]["begins"], True
            for letter in range(low + start, low + stop):
                free &= not taken[letter]
            if free:
                taken[low + start : low + stop] = True
                starts[count], stops[count] = low + start, low + stop
                scores[count] = score_of(place["last"]) + place["closing"] - table[start]["banked"]
                count += 1
                span = low + start, low + stop
                trace(strand.letters, vocabulary.nodes, table[start:], span, words, faults)
    return Runs(starts[:count], stops[:count], scores[:count], words, faults)


@kernel
def _endings(table: NDArray[Any], length: int, floor: float) -> list[tuple[float, int]]:
    """Where runs end, in the order in which they may claim their letters.

    First those of the best reading of the whole strand, which keeps neighbours apart; then, best
    first, whatever may fit between them.
    """
    endings, resume = [], length
    for stop in range(length, 0, -1):
        place = table[u(stop)]
        reached = score_of(place["last"]) + place["closing"]
        if reached >= floor:
            start = table[stop - length_of(place["last"])]["begins"]
            score = reached - table[start]["banked"]
            chosen = stop <= resume and place["banked"] > table[stop - 1]["banked"]
            resume = start if chosen else resume
            if score >= floor:
                endings.append((NEVER * chosen - score, stop))
    heapq.heapify(endings)
    return [heapq.heappop(endings) for _ in range(len(endings))]
