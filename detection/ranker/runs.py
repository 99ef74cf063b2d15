"""What the dynamic program reads, and the runs of words that it finds."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from detection.ranker.text import Bytes, Symbols

Floats = NDArray[np.float32]
Places = NDArray[np.int64]
NEVER = -1e6
OPENING, CLOSING, CROSSING, PARTING = range(4)

# What a word is, where it is no node of the trie.
SPELT, NAMED, GARBLED = -1, -2, -3
# How a word was mended. Its fault is one of these + FAULT_KINDS * the place in the word.
WRONG, MISSING, INTRUDING, FAULT_KINDS = 1, 2, 3, 4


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
