"""The dynamic program: the runs of a strand that read best as words."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from acrostica.compiled import inlined, kernel
from detection.ranker.strand import Edge
from detection.ranker.text import Bytes, Symbols
from detection.ranker.trie import NO_WORD, STEPS_PER_NAT

Floats = NDArray[np.float32]
NEVER = -1e6
STEP = 1 / STEPS_PER_NAT

# What a word is, where it is no node of the trie.
SPELT, NAMED = -1, -2
# How a word was mended. In a word's record, this is followed by the place of the fault.
WRONG, MISSING, INTRUDING = 1, 2, 3
SHORTEST_MENDED = 5
OTHER_ENDING = 2.0  # the cost of giving a name an ending, beside that of its letters


class Priors(NamedTuple):
    """Log odds, of which the first three are indexed by Edge."""

    opening: Floats
    closing: Floats
    crossing: Floats
    another_word: float
    unknown_word: float  # NEVER turns the speller off
    fault: float  # NEVER turns mending off
    standing: float  # a run that scores this much is not merely a part of its neighbour
    alphabet: int


class Runs(NamedTuple):
    """Runs never overlap, so their words are kept in arrays with an entry for each letter."""

    starts: NDArray[np.int64]
    stops: NDArray[np.int64]
    scores: NDArray[np.float64]
    words: NDArray[np.int32]  # at a word's first letter, its node, SPELT or NAMED; else 0
    faults: NDArray[np.int32]  # at a word's first letter: kind of fault + 4 * its place


# The best reading that ends before a letter. Row 0 of the table is for readings that go on, and
# row 1 for readings that stop there.
CELL = np.dtype([("score", "f8"), ("start", "i4"), ("word", "i4"), ("fault", "i4")], align=True)


@kernel
def best_runs(
    letters: Symbols,
    surprise: Floats,
    edges: Bytes,
    bounds: NDArray[np.int64],
    name_lengths: Bytes,
    name_shares: Floats,
    nodes: NDArray[Any],
    speller: Bytes,
    priors: Priors,
    floor: float,
) -> Runs:
    """Runs that do not overlap and score at least `floor`, in no order."""
    size = len(letters)
    longest = np.max(bounds[1:] - bounds[:-1]) + 1 if size else 1
    table = np.empty((longest, 2), CELL)
    before, begins = np.empty(longest, np.float64), np.empty(longest, np.int32)
    gains, taken = np.empty(longest, np.float64), np.empty(longest, np.bool_)
    words, faults = np.zeros(size, np.int32), np.zeros(size, np.int32)
    starts, stops = np.empty(size, np.int64), np.empty(size, np.int64)
    scores = np.empty(size, np.float64)
    count = 0
    for part in range(len(bounds) - 1):
        low, high = bounds[part], bounds[part + 1]
        length = high - low
        for at in range(length):
            gains[at] = surprise[low + at] + priors.crossing[edges[low + at]]
            table[at + 1, 0].score = table[at + 1, 1].score = NEVER
            taken[at] = False
        table[0, 0].score = table[0, 1].score = NEVER
        _read(
            letters[low:high],
            surprise[low:high],
            edges[low:high],
            name_lengths[low:high],
            name_shares[low:high],
            gains,
            nodes,
            speller,
            priors,
            table,
            before,
            begins,
        )
        # First the runs of the best reading of the whole strand, which keeps neighbours apart;
        # then, best first, what fits between them.
        pool, resume = 0, length
        for stop in range(length, 0, -1):
            cell = table[stop, 1]
            start = begins[cell.start] if cell.score > NEVER / 2 else 0
            score = cell.score - before[start]
            chosen = stop <= resume and before[stop] > before[stop - 1]
            if chosen:
                resume = start
            if score >= floor:
                gains[pool] = -score + (NEVER if chosen else 0.0)
                stops[low + pool] = stop
                pool += 1
        for stop in stops[low : low + pool][np.argsort(gains[:pool], kind="mergesort")]:
            cell = table[stop, 1]
            start, free = begins[cell.start], True
            for at in range(start, stop):
                free &= not taken[at]
            if not free:
                continue
            taken[start:stop] = True
            starts[count], stops[count] = low + start, low + stop
            scores[count] = cell.score - before[start]
            count += 1
            while True:
                words[low + cell.start], faults[low + cell.start] = cell.word, cell.fault
                if cell.start == start:
                    break
                cell = table[cell.start, 0]
    return Runs(starts[:count], stops[:count], scores[:count], words, faults)


@inlined
def _offer(cell: Any, score: float, start: int, word: int, fault: int) -> None:
    if score > cell.score:
        cell.score, cell.start, cell.word, cell.fault = score, start, word, fault


@kernel
def _read(
    letters: Symbols,
    surprise: Floats,
    edges: Bytes,
    name_lengths: Bytes,
    name_shares: Floats,
    gains: NDArray[np.float64],
    nodes: NDArray[Any],
    speller: Bytes,
    priors: Priors,
    table: NDArray[Any],
    before: NDArray[np.float64],
    begins: NDArray[np.int32],
) -> None:
    """Fill the table in one pass.

    `before[n]` becomes the worth of the runs that are over by letter n, and `begins[n]` the first
    letter of the best run in which a word starts at n.
    """
    opening, closing, crossing = priors.opening, priors.closing, priors.crossing
    length = len(letters)
    # Unknown words in progress, of one, two, three and more letters.
    spelt1 = spelt2 = spelt3 = spelt4 = NEVER
    spelt_from = context = 0
    banked = 0.0
    mending = priors.fault > NEVER / 2
    promising, possible = opening[Edge.POEM] - 1.0, opening[Edge.STANZA] - 0.5
    for at in range(length + 1):
        edge = edges[at] if at < length else Edge.START.value
        ended = spelt4 - STEP * speller[(context & 0x7FFF) << 5]
        _offer(table[at, 0], ended - 1.0, spelt_from, SPELT, 0)
        _offer(table[at, 1], ended, spelt_from, SPELT, 0)
        table[at, 1].score += closing[edge]
        banked = max(banked, table[at, 1].score - priors.standing)
        before[at] = banked
        if at == length:
            break

        # `score` leaves out this letter's gain, which holds the cost of crossing to it.
        score = banked + opening[edge]
        going_on = table[at, 0].score + priors.another_word + crossing[edge]
        continued = going_on > score
        begins[at] = begins[table[at, 0].start] if continued else at
        score = max(score, going_on)
        promise = score - banked
        score += surprise[at] - gains[at]

        letter, gain = letters[at], gains[at]
        context = (context << 5 | min(letter, 31)) & 0xFFFFF
        if letter > 31:
            gain -= surprise[at]  # the speller knows nothing of rare letters
        if spelt3 > spelt4:
            spelt4, spelt_from = spelt3, at - 3
        spelt4 += gain - STEP * speller[context]
        spelt3 = spelt2 + gain - STEP * speller[context & 0x7FFF]
        spelt2 = spelt1 + gain - STEP * speller[context & 0x3FF]
        spelt1 = score + priors.unknown_word + gain - STEP * speller[context & 0x1F]

        if name_lengths[at]:
            _read_name(gains, surprise, table, at, length, name_lengths[at], name_shares[at], score)

        mend_from = 99
        if mending and promise >= possible:
            mend_from = 0 if promise >= promising else 3
        node, stop = 0, at
        base = nodes[0].base
        while stop < length:
            if stop - at >= mend_from:
                _mend(letters, surprise, gains, nodes, priors, table, at, stop, node, score)
            node = base + letters[stop]
            found = nodes[node]
            if found.letter != letters[stop]:
                break
            base = found.base
            score += gains[stop]
            stop += 1
            if found.inner != NO_WORD:
                _offer(table[stop, 0], score - STEP * found.inner, at, node, 0)
                _offer(table[stop, 1], score - STEP * found.last, at, node, 0)


@kernel
def _read_name(
    gains: NDArray[np.float64],
    surprise: Floats,
    table: NDArray[Any],
    start: int,
    length: int,
    stem: int,
    share: float,
    score: float,
) -> None:
    """A name from the work, as it stands or with an ending of up to three letters."""
    score += np.log(share) + gains[start : start + stem].sum()
    for stop in range(start + stem, min(start + stem + 3, length) + 1):
        if stop > start + stem:
            score += gains[stop - 1] - surprise[stop - 1] - OTHER_ENDING
        _offer(table[stop, 0], score - 0.5, start, NAMED, 0)
        _offer(table[stop, 1], score, start, NAMED, 0)


@kernel
def _mend(
    letters: Symbols,
    surprise: Floats,
    gains: NDArray[np.float64],
    nodes: NDArray[Any],
    priors: Priors,
    table: NDArray[Any],
    start: int,
    at: int,
    parent: int,
    score: float,
) -> None:
    """Words from `start` with one fault at `at`. A faulty letter is no evidence either way."""
    passed = score + priors.fault + gains[at] - surprise[at]
    base, place = nodes[parent].base, 4 * (at - start)
    if at > start:
        _finish(letters, gains, nodes, table, start, at + 1, parent, passed, INTRUDING + place)
    for letter in range(2, priors.alphabet):
        child = base + letter
        if nodes[child].letter == letter and letter != letters[at]:
            _finish(letters, gains, nodes, table, start, at + 1, child, passed, WRONG + place)
            if at > start:
                missed = score + priors.fault
                _finish(letters, gains, nodes, table, start, at, child, missed, MISSING + place)


@inlined
def _finish(
    letters: Symbols,
    gains: NDArray[np.float64],
    nodes: NDArray[Any],
    table: NDArray[Any],
    start: int,
    stop: int,
    node: int,
    score: float,
    fault: int,
) -> None:
    # A word cannot end with its missing letter or its intruder.
    complete = fault & 3 == WRONG
    while True:
        found = nodes[node]
        if complete and found.inner != NO_WORD and stop - start >= SHORTEST_MENDED:
            _offer(table[stop, 0], score - STEP * found.inner, start, node, fault)
            _offer(table[stop, 1], score - STEP * found.last, start, node, fault)
        if stop == len(letters):
            return
        node = found.base + letters[stop]
        if nodes[node].letter != letters[stop]:
            return
        score += gains[stop]
        stop += 1
        complete = True
