"""Looking up the price of a letter in the speller, in compiled code."""

from typing import Any

import numpy as np
from numpy import uint64 as u

from acrostica.compiled import inlined
from detection.ranker.speller import CLASSES, RUNNING
from detection.ranker.text import Bytes, Symbols, int64
from detection.ranker.trie import STEPS_PER_NAT

STEP = 1 / STEPS_PER_NAT
# After a garbled letter comes noise, or a letter as in running text, or the end of the stretch.
NOISE, SIGNAL = np.log(0.28), np.log(0.64)
# The speller is indexed by the last one, two, three or four letters, in so many bits each.
BITS = CLASSES.bit_length() - 1
ONE, TWO, THREE, FOUR = (CLASSES**letters - 1 for letters in (1, 2, 3, 4))


@inlined
def pushed(gram: Any, letter: Any) -> Any:
    return (gram << BITS | min(int64(letter), ONE)) & FOUR


@inlined
def end_cost(speller: Bytes, gram: int) -> float:
    return STEP * speller[u((gram & THREE) << BITS)]


@inlined
def garbled_worth(speller: Bytes, gram: int, worth: float) -> float:
    lead = SIGNAL - NOISE + worth - STEP * speller[u(RUNNING + (gram & THREE))]
    # Within 0.06 of log(1 + e^lead), at a fraction of the cost.
    near = max(1 - abs(lead) / 3.5, 0.0)
    return NOISE + max(lead, 0.0) + 0.64 * near * near


@inlined
def gram_of(letters: Symbols, start: int, stop: int) -> int:
    gram = 0
    for at in range(max(start, stop - 4), stop):
        gram = pushed(gram, letters[at])
    return gram
