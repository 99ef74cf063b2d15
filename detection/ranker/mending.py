"""Reading a listed word through one wrong, missing or intruding letter."""

from typing import Any

from numpy import float64
from numpy import uint64 as u
from numpy.typing import NDArray

from acrostica.compiled import inlined
from detection.ranker.grams import STEP, garbled_worth, pushed
from detection.ranker.runs import FAULT_KINDS, INTRUDING, MISSING, NEVER, WRONG, Vocabulary, Weighed
from detection.ranker.table import FAULT_BITS, MENDED, offer
from detection.ranker.text import Bytes
from detection.ranker.trie import FOREIGN, NO_WORD

SHORTEST_MENDED = 6
WORDLIKE, SOUND = 0.0, 5  # short of this promise, a fault must follow this many sound letters


@inlined
def wordlike(strand: Weighed, speller: Bytes, start: int) -> float:
    """The best worth, as a garbled stretch, of the next six to eight letters."""
    best, worth, gram = NEVER, 0.0, 0
    for at in range(start, min(start + SHORTEST_MENDED + 2, len(strand.letters))):
        gram = pushed(gram, strand.letters[u(at)])
        worth += garbled_worth(speller, gram, float64(strand.worth[u(at)]))
        best = max(best, worth if at - start >= SHORTEST_MENDED - 1 else NEVER)
    return best


@inlined
def mend(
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
                        offer(table[u(stop)], inner, last, stop - start, kind)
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
