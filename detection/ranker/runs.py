"""The dynamic program: the runs of a strand that read best as words.

The innermost loops index with unsigned numbers, which spares Numba's test for negative ones.
Small numbers are widened as they are read, so that the code does the same uncompiled.
"""

import heapq
from typing import Any, NamedTuple

import numpy as np
from numpy import float64
from numpy import uint64 as u
from numpy.typing import NDArray

from acrostica.compiled import inlined, kernel
from detection.ranker.speller import CLASSES, ENDINGS, LONGEST_ENDING, RUNNING, SHORTEST_STEM
from detection.ranker.strand import Edge
from detection.ranker.text import Bytes, Symbols, int64
from detection.ranker.trie import FOREIGN, NO_WORD, STEPS_PER_NAT

Floats = NDArray[np.float32]
Places = NDArray[np.int64]
NEVER = -1e6
STEP = 1 / STEPS_PER_NAT
OPENING, CLOSING, CROSSING, PARTING = range(4)

# What a word is, where it is no node of the trie.
SPELT, NAMED, GARBLED = -1, -2, -3
# How a word was mended. Its fault is one of these + FAULT_KINDS * the place in the word.
WRONG, MISSING, INTRUDING, FAULT_KINDS = 1, 2, 3, 4
SHORTEST_SPELT, SHORTEST_MENDED = 4, 6
WORDLIKE, SOUND = 0.0, 5  # short of this promise, a fault must follow this many sound letters
OTHER_ENDING = 2.5  # the cost of giving a name an ending, beside that of the ending
INNER_SPELT, INNER_NAMED = 1.0, 0.5  # both cost this much more before another word
# After a garbled letter comes noise, or a letter as in running text, or the end of the stretch.
NOISE, SIGNAL = np.log(0.28), np.log(0.64)
# The speller is indexed by the last one, two, three or four letters, in so many bits each.
BITS = CLASSES.bit_length() - 1
ONE, TWO, THREE, FOUR = (CLASSES**letters - 1 for letters in (1, 2, 3, 4))


class Odds(NamedTuple):
    """Natural logarithms. NEVER turns a kind of evidence off."""

    layout: Floats  # rows OPENING, CLOSING, CROSSING and PARTING, indexed by Edge
    one_off: float
    another_word: float
    unknown_word: float
    fault: float
    garble: float
    standing: float  # a run that scores this much is not merely a part of its neighbour
    shortest_garble: int
    other_ending: float = NEVER  # of a listed word, beside the cost of the ending's letters


class Vocabulary(NamedTuple):
    nodes: NDArray[Any]
    speller: Bytes
    alphabet: int  # the number of symbols


class Weighed(NamedTuple):
    """A strand as the kernels read it: each array has an entry for each letter."""

    letters: Symbols
    worth: Floats
    edges: Bytes
    name_lengths: Bytes  # of the likeliest name from the work that begins there
    name_shares: Floats
    name_spaces: NDArray[np.uint32]  # bit n: a word of that name ends after n letters

    def picked(self, which: Places) -> "Weighed":
        return Weighed._make(each[which] for each in self)


class Runs(NamedTuple):
    """Runs never overlap, so their words are kept in arrays with an entry for each letter."""

    starts: Places
    stops: Places
    scores: NDArray[np.float64]
    words: NDArray[np.int32]  # at a word's first letter, its node or SPELT and so on; else 0
    faults: NDArray[np.uint8]  # at a word's first letter

    def only(self, keep: Any) -> "Runs":
        return Runs(self.starts[keep], self.stops[keep], self.scores[keep], self.words, self.faults)


# What is known at the place before a letter. A reading that reaches it may go on (`inner`) or
# stop (`last`). Its final word is packed with the score into one number, so that keeping the
# better of two readings takes no branch: see `_packed`.
PLACE = np.dtype(
    [
        ("inner", "i8"),
        ("last", "i8"),
        ("banked", "f8"),  # the worth of the runs that are over by here
        ("gain", "f8"),  # of the letter: its worth, less the cost of crossing to it
        ("opening", "f4"),
        ("closing", "f4"),
        ("parting", "f4"),  # the odds of another word, if one ends here
        ("begins", "i4"),  # the first letter of the best run in which a word starts here
    ],
    align=True,
)
NOTHING = -(1 << 62)
KIND_BITS, LENGTH_BITS, FAULT_BITS = 16, 10, 8
LONGEST_WORD = (1 << LENGTH_BITS) - 1
MENDED = 4  # kinds from here up are a mended word's right letter and fault
UNIT = 1 << 12  # steps of a packed score to one nat


@inlined
def _packed(score: float, length: int, kind: int) -> Any:
    """`kind` is 0 for a word of the trie, -SPELT and so on, or MENDED and more."""
    return (int64(max(score, NEVER) * UNIT) << LENGTH_BITS | length) << KIND_BITS | kind


@inlined
def score_of(packed: int) -> float:
    return (packed >> (LENGTH_BITS + KIND_BITS)) * (1 / UNIT)


@inlined
def length_of(packed: int) -> int:
    return packed >> KIND_BITS & LONGEST_WORD


@inlined
def kind_of(packed: int) -> int:
    return packed & ((1 << KIND_BITS) - 1)


@inlined
def _offer(place: Any, inner: float, last: float, length: int, kind: int) -> None:
    place["inner"] = max(place["inner"], _packed(inner, length, kind))
    place["last"] = max(place["last"], _packed(last, length, kind))


@inlined
def pushed(gram: Any, letter: Any) -> Any:
    return (gram << BITS | min(int64(letter), ONE)) & FOUR


@inlined
def _end_cost(speller: Bytes, gram: int) -> float:
    return STEP * speller[u((gram & THREE) << BITS)]


@kernel
def stretch(strand: Weighed, low: int, high: int, end: int = 0) -> Weighed:
    """Its edges go on to `end`, where its part does."""
    letters, worth, edges, lengths, shares, spaces = strand
    at, edges = slice(low, high), edges[low : max(high, end)]
    return Weighed(letters[at], worth[at], edges, lengths[at], shares[at], spaces[at])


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


@inlined
def trace(
    letters: Symbols,
    nodes: NDArray[Any],
    table: NDArray[Any],
    span: tuple[int, int],
    words: NDArray[np.int32],
    faults: Bytes,
) -> None:
    """Write down the words of a run, from the last backwards. `table` begins at its start."""
    start, at = span
    packed = table[at - start]["last"]
    while at > start:
        length, kind = length_of(packed), kind_of(packed)
        at -= length
        if 0 < kind < MENDED:
            words[at], faults[at] = -kind, 0
        else:
            right, fault = divmod(max(kind - MENDED, 0), 1 << FAULT_BITS)
            words[at], faults[at] = _node(letters, nodes, (at, at + length), right, fault), fault
        packed = table[at - start]["inner"]


@inlined
def _node(
    letters: Symbols, nodes: NDArray[Any], span: tuple[int, int], right: int, fault: int
) -> int:
    place, how = divmod(fault, FAULT_KINDS)
    node = 0
    for at in range(span[0], span[1]):
        if fault and at == span[0] + place:
            if how != INTRUDING:
                node = nodes[node]["base"] + right
            if how != MISSING:
                continue
        node = nodes[node]["base"] + letters[at]
    return node


@inlined
def _lay_out(strand: Weighed, odds: Odds, table: NDArray[Any], from_first: bool) -> None:
    layout, edges, length = odds.layout, strand.edges, len(strand.letters)
    before = NEVER
    for at in range(length + 1):
        place = table[u(at)]
        edge = edges[u(at)] if at < len(edges) else Edge.START.value
        following = edges[u(at + 1)] if at + 1 < len(edges) else Edge.START.value
        near = odds.one_off if edge <= Edge.SENTENCE else NEVER
        place["opening"] = max(layout[OPENING, u(edge)], before + near)
        place["closing"] = max(layout[CLOSING, u(edge)], layout[CLOSING, u(following)] + near)
        if from_first:
            place["opening"], place["closing"] = NEVER * (at > 0), NEVER
        crossing = layout[CROSSING, u(edge)]
        place["gain"] = float64(strand.worth[u(at)]) + crossing if at < length else 0.0
        place["parting"] = odds.another_word + layout[PARTING, u(edge)]
        place["inner"] = place["last"] = NOTHING
        before = float64(layout[OPENING, u(edge)])


@kernel
def read(
    strand: Weighed, vocabulary: Vocabulary, odds: Odds, table: NDArray[Any], from_first: bool
) -> None:
    """Fill the table in one pass. With `from_first`, all readings begin at the first letter."""
    _lay_out(strand, odds, table, from_first)
    letters, nodes, speller = strand.letters, vocabulary.nodes, vocabulary.speller
    length = len(letters)
    # Unknown words in progress, of one, two, three and more letters; and a garbled stretch.
    spelt1 = spelt2 = spelt3 = spelt4 = garbled = NEVER
    spelt_length = garbled_length = gram = 0
    banked = wordless = 0.0
    # Mending is dear, so it is tried only where the layout or the words so far promise a word.
    mend_from = odds.layout[OPENING, Edge.STANZA.value] - 0.1 if odds.fault > NEVER else -NEVER
    for at in range(length + 1):
        place = table[u(at)]
        ended = spelt4 - _end_cost(speller, gram)
        _offer(place, ended - INNER_SPELT, ended, spelt_length, -SPELT)
        ended = garbled if garbled_length >= odds.shortest_garble else NEVER
        _offer(place, ended, ended + wordless, garbled_length, -GARBLED)
        banked = max(banked, score_of(place["last"]) + place["closing"] - odds.standing)
        place["banked"] = banked
        if at == length:
            break

        # A word that starts here opens a run, or goes on with one.
        letter, gain = letters[u(at)], place["gain"]
        crossing = gain - strand.worth[u(at)]
        fresh = banked + float64(place["opening"])
        going_on = score_of(place["inner"]) + place["parting"] + crossing
        begun = table[u(max(at - length_of(place["inner"]), 0))]["begins"]
        place["begins"] = begun if going_on > fresh else at
        promise = max(fresh, going_on) - banked
        score = max(fresh, going_on) - crossing  # which the letter's gain holds

        gram = pushed(gram, letter)
        gain = gain if letter < CLASSES else crossing  # the speller knows nothing of rare letters
        longer = spelt4 > spelt3 and spelt_length < LONGEST_WORD
        spelt_length = spelt_length + 1 if longer else SHORTEST_SPELT
        spelt4 = (spelt4 if longer else spelt3) + gain - STEP * speller[u(gram)]
        spelt3 = spelt2 + gain - STEP * speller[u(gram & THREE)]
        spelt2 = spelt1 + gain - STEP * speller[u(gram & TWO)]
        spelt1 = score + odds.unknown_word + gain - STEP * speller[u(gram & ONE)]

        longer = garbled > score + odds.garble and garbled_length < LONGEST_WORD
        garbled_length = garbled_length + 1 if longer else 1
        garbled = garbled if longer else score + odds.garble
        # A run that is garbled from end to end pays twice.
        wordless = wordless if longer else odds.garble * (going_on <= fresh)
        garbled += crossing + _garbled(speller, gram, gain - crossing)

        stem = int64(strand.name_lengths[u(at)])
        if stem and at + stem <= length:
            named = score + np.log(float64(strand.name_shares[at]))
            for within in range(at, at + stem):
                named += table[within]["gain"]
            # A name that is cut short has paid for another ending already.
            entire = int64(strand.name_spaces[at]) >> stem & 1
            ended = named - (0.0 if entire else _end_cost(speller, _gram(letters, at, at + stem)))
            _offer(table[at + stem], ended - INNER_NAMED, ended, stem, -NAMED)
            _inflect(letters, speller, table, (at, at + stem), named - OTHER_ENDING * entire, NAMED)

        stop, base, reached = at, nodes[0]["base"], score
        while stop < length:
            found = nodes[u(base + letters[u(stop)])]
            if found["letter"] != letters[u(stop)]:
                break
            base = found["base"]
            reached += table[u(stop)]["gain"]
            stop += 1
            offered = NEVER if found["inner"] == NO_WORD else reached
            inner, last = offered - STEP * found["inner"], offered - STEP * found["last"]
            _offer(table[u(stop)], inner, last, stop - at, 0)
            if odds.other_ending > NEVER and stop - at >= SHORTEST_STEM and offered > NEVER:
                _inflect(letters, speller, table, (at, stop), last + odds.other_ending, SPELT)

        if promise >= mend_from and at + SHORTEST_MENDED <= length:
            sound = 0 if promise + _wordlike(strand, speller, at) >= WORDLIKE else SOUND
            if stop - at >= sound:
                _mend(strand, vocabulary, table, at, sound, score + odds.fault)


@inlined
def _garbled(speller: Bytes, gram: int, worth: float) -> float:
    lead = SIGNAL - NOISE + worth - STEP * speller[u(RUNNING + (gram & THREE))]
    # Within 0.06 of log(1 + e^lead), at a fraction of the cost.
    near = max(1 - abs(lead) / 3.5, 0.0)
    return NOISE + max(lead, 0.0) + 0.64 * near * near


@inlined
def _wordlike(strand: Weighed, speller: Bytes, start: int) -> float:
    """The best worth, as a garbled stretch, of the next six to eight letters."""
    best, worth, gram = NEVER, 0.0, 0
    for at in range(start, min(start + SHORTEST_MENDED + 2, len(strand.letters))):
        gram = pushed(gram, strand.letters[u(at)])
        worth += _garbled(speller, gram, float64(strand.worth[u(at)]))
        best = max(best, worth if at - start >= SHORTEST_MENDED - 1 else NEVER)
    return best


@inlined
def _gram(letters: Symbols, start: int, stop: int) -> int:
    gram = 0
    for at in range(max(start, stop - 4), stop):
        gram = pushed(gram, letters[at])
    return gram


@inlined
def _inflect(
    letters: Symbols,
    speller: Bytes,
    table: NDArray[Any],
    stem: tuple[int, int],
    score: float,
    kind: int,
) -> None:
    """Offer a stem, which has reached `score`, with each ending that the next letters make."""
    start, stop = stem
    gram, inner = pushed(0, letters[stop - 1]), INNER_NAMED if kind == NAMED else INNER_SPELT
    for at in range(stop, min(stop + LONGEST_ENDING, len(letters))):
        gram = pushed(gram, letters[at])
        score += table[at]["gain"]
        ended = score - STEP * speller[ENDINGS + gram]
        _offer(table[at + 1], ended - inner, ended, at + 1 - start, -kind)


@inlined
def _mend(
    strand: Weighed,
    vocabulary: Vocabulary,
    table: NDArray[Any],
    start: int,
    sound: int,
    score: float,
) -> None:
    """Words from `start` with one fault. A faulty letter is no evidence either way."""
    letters, nodes = strand.letters, vocabulary.nodes
    length, parent = len(letters), 0
    for at in range(start, length):
        base, depth = nodes[u(parent)]["base"], at - start
        for letter in range(FOREIGN + 1, vocabulary.alphabet if depth >= sound else 0):
            intrudes = letter == letters[u(at)]  # the one turn of the loop with no other use
            if not intrudes and nodes[u(base + letter)]["letter"] != letter:
                continue
            for how in range(INTRUDING if intrudes else WRONG, INTRUDING + intrudes):
                if how != WRONG and depth == 0:
                    break
                found = nodes[u(parent if intrudes else base + letter)]
                stop, reached = at, score
                if how != MISSING:
                    stop, reached = at + 1, score + table[u(at)]["gain"] - strand.worth[u(at)]
                # A word cannot end with its missing letter or its intruder.
                complete = how == WRONG
                while True:
                    if complete and stop - start >= SHORTEST_MENDED and found["inner"] != NO_WORD:
                        kind = MENDED + (letter << FAULT_BITS | depth * FAULT_KINDS + how)
                        inner = reached - STEP * found["inner"]
                        last = reached - STEP * found["last"]
                        _offer(table[u(stop)], inner, last, stop - start, kind)
                    if stop == length:
                        break
                    found = nodes[u(found["base"] + letters[u(stop)])]
                    if found["letter"] != letters[u(stop)]:
                        break
                    reached += table[u(stop)]["gain"]
                    stop += 1
                    complete = True
        parent = base + letters[u(at)]
        if nodes[u(parent)]["letter"] != letters[u(at)]:
            return
        score += table[u(at)]["gain"]
