"""The dynamic program: the runs of a strand that read best as words.

The innermost loops index with unsigned numbers, which spares Numba's test for negative ones.
"""

import heapq
from typing import Any, NamedTuple

import numpy as np
from numpy import uint64 as u
from numpy.typing import NDArray

from acrostica.compiled import inlined, kernel
from detection.ranker.speller import RUNNING
from detection.ranker.strand import Edge
from detection.ranker.text import Bytes, Symbols
from detection.ranker.trie import NO_WORD, STEPS_PER_NAT

Floats = NDArray[np.float32]
NEVER = -1e6
STEP = 1 / STEPS_PER_NAT
OPENING, CLOSING, CROSSING, PARTING = range(4)

# What a word is, where it is no node of the trie.
SPELT, NAMED, GARBLED = -1, -2, -3
# How a word was mended.
WRONG, MISSING, INTRUDING = 1, 2, 3
SHORTEST_MENDED = 6
WORDLIKE, SOUND = 0.0, 5  # short of this promise, a fault must follow this many sound letters
OTHER_ENDING = 2.0  # the cost of giving a name an ending, beside that of its letters
# After a garbled letter comes noise, or a letter as in running text, or the end of the stretch.
NOISE, SIGNAL = np.log(0.28), np.log(0.64)


class Priors(NamedTuple):
    """Log odds. NEVER turns a kind of evidence off."""

    layout: Floats  # rows OPENING, CLOSING, CROSSING and PARTING, indexed by Edge
    one_off: float
    another_word: float
    unknown_word: float
    fault: float
    garble: float
    standing: float  # a run that scores this much is not merely a part of its neighbour
    alphabet: int


class Names(NamedTuple):
    """For each letter of a strand, the likeliest name that begins there."""

    lengths: Bytes
    shares: Floats
    spaces: NDArray[np.uint32]  # bit n: a word of it ends after n letters


class Runs(NamedTuple):
    """Runs never overlap, so their words are kept in arrays with an entry for each letter."""

    starts: NDArray[np.int64]
    stops: NDArray[np.int64]
    scores: NDArray[np.float64]
    layouts: NDArray[np.float64]  # the part of each score that is owed to boundaries
    words: NDArray[np.int32]  # at a word's first letter, its node or SPELT and so on; else 0
    faults: NDArray[np.int32]  # at a word's first letter: its kind of fault + 4 * the place


# What is known at the place before a letter. A reading that reaches it may go on (`inner`) or
# stop (`last`). Its final word is packed with the score into one number, so that keeping the
# better of two readings takes no branch: see `_packed`.
PLACE = np.dtype(
    [
        ("inner", "i8"),
        ("last", "i8"),
        ("banked", "f8"),  # the worth of the runs that are over by here
        ("gain", "f8"),  # of the letter: its surprise, less the cost of crossing to it
        ("opening", "f4"),
        ("closing", "f4"),
        ("parting", "f4"),  # the odds of another word, if one ends here
        ("begins", "i4"),  # the first letter of the best run in which a word starts here
    ],
    align=True,
)
NOTHING = -(1 << 62)
LONGEST_WORD = 1023
UNIT = 1 << 12  # steps of a packed score to one nat


@inlined
def _packed(score: float, length: int, kind: int) -> int:
    """`kind` is 0 for a word of the trie, 1 to 3 for -SPELT and so on, or 4 + a fault's record."""
    return np.int64(max(score, NEVER) * UNIT) << 26 | length << 16 | kind  # type: ignore[return-value]


@inlined
def _score(packed: int) -> float:
    return (packed >> 26) * (1 / UNIT)


@inlined
def _length(packed: int) -> int:
    return packed >> 16 & LONGEST_WORD


@inlined
def _offer(place: Any, inner: float, last: float, length: int, kind: int) -> None:
    place.inner = max(place.inner, _packed(inner, length, kind))
    place.last = max(place.last, _packed(last, length, kind))


@kernel
def best_runs(
    letters: Symbols,
    surprise: Floats,
    edges: Bytes,
    bounds: NDArray[np.int64],
    names: Names,
    nodes: NDArray[Any],
    speller: Bytes,
    priors: Priors,
    floor: float,
) -> Runs:
    """Runs that do not overlap and score at least `floor`, in no order."""
    size, longest = len(letters), 0
    for part in range(len(bounds) - 1):
        longest = max(longest, bounds[part + 1] - bounds[part])
    table = np.empty(longest + 1, PLACE)
    words, faults = np.zeros(size, np.int32), np.zeros(size, np.int32)
    starts, stops, taken = (
        np.empty(size, np.int64),
        np.empty(size, np.int64),
        np.zeros(size, np.bool_),
    )
    scores, layouts = np.empty(size, np.float64), np.empty(size, np.float64)
    count = 0
    for part in range(len(bounds) - 1):
        low, high = bounds[part], bounds[part + 1]
        _lay_out(surprise[low:high], edges[low:high], priors, table)
        named = names.lengths[low:high], names.shares[low:high]
        _read(letters[low:high], surprise[low:high], *named, nodes, speller, priors, table)
        for _, stop in _endings(table, high - low, floor):
            at, packed = stop, table[stop].last
            start, free = table[stop - _length(packed)].begins, True
            for letter in range(low + start, low + stop):
                free &= not taken[letter]
            if not free:
                continue
            starts[count], stops[count] = low + start, low + stop
            scores[count] = _score(packed) + table[stop].closing - table[start].banked
            layouts[count] = table[start].opening + table[stop].closing
            for letter in range(low + start, low + stop):
                taken[letter] = True
                layouts[count] += priors.layout[CROSSING, edges[letter]] * (letter > low + start)
            while at > start:
                length = _length(packed)
                at -= length
                words[low + at], faults[low + at] = _word(letters, nodes, low + at, length, packed)
                layouts[count] += priors.layout[PARTING, edges[low + at]] * (at > start)
                packed = table[at].inner
            count += 1
    return Runs(starts[:count], stops[:count], scores[:count], layouts[:count], words, faults)


@kernel
def _lay_out(surprise: Floats, edges: Bytes, priors: Priors, table: NDArray[Any]) -> None:
    layout, length = priors.layout, len(edges)
    before = NEVER
    for at in range(length + 1):
        place = table[u(at)]
        edge = edges[u(at)] if at < length else Edge.START.value
        following = edges[u(at + 1)] if at + 1 < length else Edge.START.value
        near = priors.one_off if edge <= Edge.SENTENCE else NEVER
        place.opening = max(layout[OPENING, u(edge)], before + near)
        place.closing = max(layout[CLOSING, u(edge)], layout[CLOSING, u(following)] + near)
        place.gain = np.float64(surprise[u(at)]) + layout[CROSSING, u(edge)] if at < length else 0.0
        place.parting = priors.another_word + layout[PARTING, u(edge)]
        place.inner = place.last = NOTHING
        before = layout[OPENING, u(edge)]
    if length and surprise[length - 1] < NEVER:  # that letter is there only for its edge
        table[length - 1].closing = layout[CLOSING, edges[length - 1]]
        table[length].closing = NEVER


@kernel
def _endings(table: NDArray[Any], length: int, floor: float) -> list[tuple[float, int]]:
    """Where runs end, in the order in which they may claim their letters.

    First those of the best reading of the whole strand, which keeps neighbours apart; then, best
    first, whatever may fit between them.
    """
    endings, resume = [], length
    for stop in range(length, 0, -1):
        place = table[u(stop)]
        reached = _score(place.last) + place.closing
        if reached >= floor:
            start = table[stop - _length(place.last)].begins
            score = reached - table[start].banked
            chosen = stop <= resume and place.banked > table[stop - 1].banked
            resume = start if chosen else resume
            if score >= floor:
                endings.append((NEVER * chosen - score, stop))
    heapq.heapify(endings)
    return [heapq.heappop(endings) for _ in range(len(endings))]


@kernel
def _word(letters: Symbols, nodes: NDArray[Any], start: int, length: int, packed: int) -> Any:
    """The node and the fault of a word, found again from its record."""
    kind = packed & 0xFFFF
    if 0 < kind < 4:
        return -kind, 0
    fault, letter, node = (kind - 4) & 0xFF if kind else 0, (kind - 4) >> 8, 0
    for at in range(length):
        if fault and at == fault >> 2:
            if fault & 3 != INTRUDING:
                node = nodes[node].base + letter
            if fault & 3 != MISSING:
                continue
        node = nodes[node].base + letters[start + at]
    return node, fault


@kernel
def _read(
    letters: Symbols,
    surprise: Floats,
    name_lengths: Bytes,
    name_shares: Floats,
    nodes: NDArray[Any],
    speller: Bytes,
    priors: Priors,
    table: NDArray[Any],
) -> None:
    """Fill the table in one pass."""
    length = len(letters)
    # Unknown words in progress, of one, two, three and more letters; and a garbled stretch.
    spelt1 = spelt2 = spelt3 = spelt4 = garbled = NEVER
    spelt_length = garbled_length = context = 0
    banked = wordless = 0.0
    mend_from = (
        priors.layout[OPENING, Edge.STANZA.value] - 0.1 if priors.fault > NEVER / 2 else -NEVER
    )
    for at in range(length + 1):
        place = table[u(at)]
        ended = spelt4 - STEP * speller[u((context & 0x7FFF) << 5)]
        _offer(place, ended - 1.0, ended, spelt_length, -SPELT)
        ended = garbled if garbled_length >= 4 else NEVER
        _offer(place, ended, ended + wordless, garbled_length, -GARBLED)
        banked = max(banked, _score(place.last) + place.closing - priors.standing)
        place.banked = banked
        if at == length:
            break

        letter, gain, worth = letters[u(at)], place.gain, surprise[u(at)]
        crossing = gain - worth
        fresh = banked + place.opening
        going_on = _score(place.inner) + place.parting + crossing
        begun = table[u(at - _length(place.inner))].begins
        place.begins = begun if going_on > fresh else at
        promise = max(fresh, going_on) - banked
        score = max(fresh, going_on) - crossing  # which the letter's gain holds

        context = (context << 5 | min(letter, 31)) & 0xFFFFF
        gain = gain if letter <= 31 else crossing  # the speller knows nothing of rare letters
        longer = spelt4 > spelt3 and spelt_length < LONGEST_WORD
        spelt_length = spelt_length + 1 if longer else 4
        spelt4 = (spelt4 if longer else spelt3) + gain - STEP * speller[u(context)]
        spelt3 = spelt2 + gain - STEP * speller[u(context & 0x7FFF)]
        spelt2 = spelt1 + gain - STEP * speller[u(context & 0x3FF)]
        spelt1 = score + priors.unknown_word + gain - STEP * speller[u(context & 0x1F)]

        longer = garbled > score + priors.garble and garbled_length < LONGEST_WORD
        garbled_length = garbled_length + 1 if longer else 1
        garbled = garbled if longer else score + priors.garble
        # A run that is garbled from end to end pays twice.
        wordless = wordless if longer else priors.garble * (going_on <= fresh)
        garbled += crossing + _garbled(speller, context & 0x7FFF, gain - crossing)

        if name_lengths[u(at)]:
            named = score + np.log(name_shares[at])
            _read_name(letters, speller, table, at, name_lengths[at], named)

        stop, base = at, nodes[0].base
        reached = score
        while stop < length:
            found = nodes[u(base + letters[u(stop)])]
            if found.letter != letters[u(stop)]:
                break
            base = found.base
            reached += table[u(stop)].gain
            stop += 1
            offered = NEVER if found.inner == NO_WORD else reached
            inner, last = offered - STEP * found.inner, offered - STEP * found.last
            _offer(table[u(stop)], inner, last, stop - at, 0)

        # Mending is dear, so it is tried only where the layout and the letters promise a word.
        if promise >= mend_from:
            sound = 0 if promise + _wordlike(letters, surprise, speller, at) >= WORDLIKE else SOUND
            if stop - at >= sound:
                faulty = score + priors.fault
                _mend(letters, surprise, nodes, priors.alphabet, table, at, sound, faulty)


@inlined
def _garbled(speller: Bytes, gram: int, surprise: float) -> float:
    lead = SIGNAL - NOISE + surprise - STEP * speller[u(RUNNING + gram)]
    # Within 0.06 of log(1 + e^lead), at a fraction of the cost.
    near = max(1 - abs(lead) / 3.5, 0.0)
    return NOISE + max(lead, 0.0) + 0.64 * near * near


@inlined
def _wordlike(letters: Symbols, surprise: Floats, speller: Bytes, start: int) -> float:
    """The best worth, as a garbled stretch, of the next six to eight letters."""
    best, worth, gram = NEVER, 0.0, 0
    for at in range(start, min(start + 8, len(letters))):
        gram = (gram << 5 | min(letters[u(at)], 31)) & 0x7FFF
        worth += _garbled(speller, gram, surprise[u(at)])
        best = max(best, worth if at - start >= SHORTEST_MENDED - 1 else NEVER)
    return best


@kernel
def _read_name(
    letters: Symbols, speller: Bytes, table: NDArray[Any], start: int, stem: int, score: float
) -> None:
    """A name from the work, as it stands or with an ending of up to three letters."""
    context = 0
    for at in range(start, min(start + stem + 3, len(letters))):
        context = (context << 5 | min(letters[at], 31)) & 0xFFFFF
        length, ending = at + 1 - start, 0.0
        score += table[at].gain
        if length > stem:
            score -= STEP * speller[context]
            ending = OTHER_ENDING + STEP * speller[(context & 0x7FFF) << 5]
        if length >= stem:
            _offer(table[at + 1], score - ending - 0.5, score - ending, length, -NAMED)


@kernel
def _mend(
    letters: Symbols,
    surprise: Floats,
    nodes: NDArray[Any],
    alphabet: int,
    table: NDArray[Any],
    start: int,
    sound: int,
    score: float,
) -> None:
    """Words from `start` with one fault. A faulty letter is no evidence either way."""
    length, parent = len(letters), 0
    for at in range(start, length):
        base, depth = nodes[u(parent)].base, at - start
        for letter in range(2, alphabet if depth >= sound else 0):
            intrudes = letter == letters[u(at)]  # the one turn of the loop with no other use
            if not intrudes and nodes[u(base + letter)].letter != letter:
                continue
            for fault in range(INTRUDING if intrudes else WRONG, 4 if intrudes else 3):
                if fault != WRONG and depth == 0:
                    break
                found = nodes[u(parent if intrudes else base + letter)]
                stop, reached = at, score
                if fault != MISSING:
                    stop, reached = at + 1, score + table[u(at)].gain - surprise[u(at)]
                # A word cannot end with its missing letter or its intruder.
                complete = fault == WRONG
                while True:
                    if complete and stop - start >= SHORTEST_MENDED and found.inner != NO_WORD:
                        kind = 4 + (letter << 8 | depth << 2 | fault)
                        inner, last = reached - STEP * found.inner, reached - STEP * found.last
                        _offer(table[u(stop)], inner, last, stop - start, kind)
                    if stop == length:
                        break
                    found = nodes[u(found.base + letters[u(stop)])]
                    if found.letter != letters[u(stop)]:
                        break
                    reached += table[u(stop)].gain
                    stop += 1
                    complete = True
        parent = base + letters[u(at)]
        if nodes[u(parent)].letter != letters[u(at)]:
            return
        score += table[u(at)].gain
