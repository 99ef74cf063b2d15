"""Two ways to make decoys of a column, each keeping what poets do without meaning to.

A decoy is an order of the cells, so a letter takes its line with it and may keep its echo.
"""

import hashlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy import uint64 as u
from numpy.typing import NDArray

from acrostica.compiled import inlined, kernel
from detection.ranker.strand import places_within
from detection.ranker.trie import FOREIGN
from detection.studies.column import OPENS_POEM, Column, Place
from detection.studies.counting import Orders

STRETCH = 200  # about this many cells lie in a stretch, which a letter does not leave
PAIRED_STRETCH = 1000
REACH = 3  # the lines across which anaphora and rhyme are kept
REPEATED = 4  # lines in a row make a repeated passage
BURN_IN = 8  # sweeps, after which the text's own order has left no trace
AT_ONCE = 1 << 20  # cells of decoys
_FIRST = int(Place.FIRST)


def like_lines(column: Column, seed: int, count: int) -> Iterator[Orders]:
    """Lines change places with nearby lines of their kind.

    Neighbours with the same letter stay, as do nearby lines with the same first word or rhyme,
    and no exchange makes more of either. All the orders so reached are equally likely.
    """
    stretches = _stretches(column, STRETCH)
    works = np.cumsum(column.places & _FIRST > 0, dtype=np.int64)
    # There are too few openings of poems in a stretch, so these move through the whole work.
    pools = np.where(column.kinds % 4 == OPENS_POEM, -works, stretches) * 256 + column.kinds
    free = np.flatnonzero(~(_held(column) | _tied(column)))
    free = free[np.argsort(pools[free], kind="stable")].astype(np.int32)
    bounds = np.append(np.flatnonzero(np.diff(pools[free], prepend=-1 << 62)), len(free))
    # Letter, key and cell travel together. Padding spares the kernel a test at each end.
    marks = np.pad(column.letters.astype(np.int64) << 32 | column.keys, REACH)
    order, state = np.arange(len(column.letters), dtype=np.int32), _state(column, seed, "like")
    _exchange(marks, order, free, bounds, state, BURN_IN, 0)
    for size in _portions(column, count):
        yield _exchange(marks, order, free, bounds, state, 0, size)


def same_pairs(column: Column, seed: int, count: int) -> Iterator[Orders]:
    """Any order in which each letter follows each other letter as often as it does in the text.

    It is drawn evenly, as a random Euler path (Kandel, Matias, Unger and Winkler's method).
    """
    free = np.flatnonzero(~_held(column)).astype(np.int32)
    stretches = _stretches(column, PAIRED_STRETCH)[free]
    bounds = np.append(np.flatnonzero(np.diff(stretches, prepend=-1)), len(free))
    # A vertex is a letter in a stretch. The ends of a line, and the depths of a diagonal, differ.
    letters = column.letters[free].astype(np.int64) << 8 | column.kinds[free] >> 3
    vertices = np.unique(stretches << 24 | letters, return_inverse=True)[1].astype(np.int32)
    steps = np.delete(np.arange(len(free), dtype=np.int32), bounds[:-1])
    steps = steps[np.argsort(vertices[steps - 1], kind="stable")]
    exits = np.searchsorted(vertices[steps - 1], np.arange(vertices.max(initial=-1) + 2))
    state = _state(column, seed, "pairs")
    for size in _portions(column, count):
        yield _wander(len(column.letters), free, bounds, vertices, steps, exits, state, size)


def repeated(column: Column) -> NDArray[np.bool_]:
    """The cells of passages that have stood earlier in the column."""
    marked, size = np.zeros(len(column.prints), np.bool_), len(column.prints) - REPEATED + 1
    if size > 0:
        passages = np.zeros(size, np.uint64)
        for step in range(REPEATED):
            passages = passages * u(0x9E3779B97F4A7C15) + column.prints[step : step + size]
        again = np.ones(size, np.bool_)
        again[np.unique(passages, return_index=True)[1]] = False
        for step in range(REPEATED):
            marked[step : step + size] |= again
    return marked


def _held(column: Column) -> NDArray[np.bool_]:
    """A word in a refrain is one accident, not ten: so the decoys have the other nine too."""
    return repeated(column) | (column.letters == FOREIGN)


def _tied(column: Column) -> NDArray[np.bool_]:
    tied = np.zeros(len(column.letters), np.bool_)
    for distance in range(1, REACH + 1):
        marks = column.letters if distance == 1 else column.keys
        same = marks[distance:] == marks[:-distance]
        tied[distance:] |= same
        tied[:-distance] |= same
    return tied


def _stretches(column: Column, length: int) -> NDArray[np.int64]:
    """The number of each cell's stretch. Each strand of each work is divided evenly."""
    bounds = np.append(np.flatnonzero(column.places & _FIRST), len(column.places))
    sizes = np.diff(bounds)
    parts = np.maximum(1, (sizes + length // 2) // length)
    within = places_within(bounds) * np.repeat(parts, sizes) // np.repeat(sizes, sizes)
    return within + np.repeat(np.cumsum(parts) - parts, sizes)


def _portions(column: Column, count: int) -> list[int]:
    most = max(1, AT_ONCE // len(column.letters))
    return [min(most, count - done) for done in range(0, count, most)]


def _state(column: Column, seed: int, null: str) -> NDArray[np.uint64]:
    """From the letters too, so that groups are independent whatever their names and order."""
    digest = hashlib.sha256(f"{null} {seed} ".encode() + column.prints.tobytes()).digest()
    return np.frombuffer(digest, "<u8", 1).copy()


@inlined
def _below(state: np.uint64, limit: int) -> tuple[np.uint64, int]:
    """SplitMix64, so that a seed means the same in every version of NumPy."""
    state += u(0x9E3779B97F4A7C15)
    mixed = (state ^ state >> u(30)) * u(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> u(27)) * u(0x94D049BB133111EB)
    return state, np.int64((mixed >> u(32)) * u(limit) >> u(32))  # type: ignore[return-value]


@inlined
def _clashes(marks: Any, at: int) -> bool:
    mark = marks[u(at)]
    clash = (marks[u(at - 1)] >> 32 == mark >> 32) | (marks[u(at + 1)] >> 32 == mark >> 32)
    for distance in range(2, REACH + 1):
        clash |= (marks[u(at - distance)] == mark) | (marks[u(at + distance)] == mark)
    return clash


@kernel
def _exchange(
    marks: Any, order: Any, free: Any, bounds: Any, seed: Any, unseen: int, count: int
) -> Orders:
    """Each sweep offers every free cell an exchange, and so leaves an even distribution even."""
    orders, state = np.empty((count, len(order)), np.int32), seed[0]
    for sweep in range(-unseen, count):
        for pool in range(len(bounds) - 1):
            low = bounds[pool]
            for index in range(low + 1, bounds[pool + 1]):
                state, draw = _below(state, index - low + 1)
                one, other = free[u(index)], free[u(low + draw)]
                here, there = u(one + REACH), u(other + REACH)
                ours, theirs = marks[here], marks[there]
                marks[here], marks[there] = theirs, ours
                undo = _clashes(marks, one + REACH) | _clashes(marks, other + REACH)
                # Which way it goes the processor cannot guess, so there is no branch.
                change = (ours ^ theirs) * undo
                marks[here], marks[there] = theirs ^ change, ours ^ change
                change = (order[u(one)] ^ order[u(other)]) * (not undo)
                order[u(one)] ^= change
                order[u(other)] ^= change
        if sweep >= 0:
            for at in range(len(order)):
                orders[sweep, at] = order[at]
    seed[0] = state
    return orders


@kernel
def _wander(
    size: int, free: Any, bounds: Any, vertices: Any, steps: Any, exits: Any, seed: Any, count: int
) -> Orders:
    """The steps that leave vertex v are `steps[exits[v]:exits[v + 1]]`, each named by its goal."""
    orders, state = np.empty((count, size), np.int32), seed[0]
    last, left = np.empty(len(exits), np.int64), np.empty(len(exits), np.int64)
    for row in range(count):
        for at in range(size):
            orders[row, at] = at
        first = 0
        for stretch in range(len(bounds) - 1):
            low, high = bounds[stretch], bounds[stretch + 1]
            stop, end = vertices[low:high].max() + 1, vertices[high - 1]
            # The last steps from all vertices form a tree that leads to the end (Wilson's method).
            left[first:stop], left[end] = -1, exits[end + 1] - exits[end]
            for start in range(first, stop):
                vertex = start
                while left[vertex] < 0:
                    state, draw = _below(state, exits[vertex + 1] - exits[vertex])
                    last[vertex] = exits[vertex] + draw
                    vertex = vertices[steps[last[vertex]]]
                vertex = start
                while left[vertex] < 0:
                    left[vertex] = exits[vertex + 1] - exits[vertex] - 1
                    kept, goal = exits[vertex + 1] - 1, steps[last[vertex]]
                    steps[last[vertex]], steps[kept] = steps[kept], goal
                    vertex = vertices[goal]
            for vertex in range(first, stop):
                for index in range(1, left[vertex]):
                    state, draw = _below(state, index + 1)
                    one, other = u(exits[vertex] + index), u(exits[vertex] + draw)
                    steps[one], steps[other] = steps[other], steps[one]
                left[vertex] = exits[vertex]
            vertex = vertices[low]
            for at in range(low + 1, high):
                goal = steps[u(left[u(vertex)])]
                left[u(vertex)] += 1
                orders[row, u(free[u(at)])], vertex = free[u(goal)], vertices[u(goal)]
            first = stop
    seed[0] = state
    return orders
