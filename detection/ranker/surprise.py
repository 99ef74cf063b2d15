"""How unlikely each letter of a strand is, if the poet gave no thought to it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from acrostica.compiled import kernel
from detection.ranker.text import Symbols

NEARBY = 150  # letters on either side
# How many letters' worth of trust the language gets against the work, and the work against the
# neighbourhood.
TRUST = 200.0
# The chance that a letter copies the one 1, 2, 3 or 4 places back, when the 0, 1, 2 or more
# letters before it have done so: anaphora, alternating speakers, rhyme, sorted lists.
COPYING = np.array(
    [[0.04, 0.25, 0.5, 0.7], [0.02, 0.05, 0.2, 0.5], [0.0, 0.02, 0.1, 0.4], [0.0, 0.02, 0.1, 0.4]],
    np.float32,
)
RHYMING = np.maximum(COPYING, np.array([[0.25], [0.2], [0.05], [0.0]], np.float32))


def surprise(
    letters: Any,
    bounds: NDArray[np.int64],
    frequencies: NDArray[np.float32],
    copying: NDArray[np.float32] = COPYING,
) -> NDArray[np.float32]:
    """Minus the log of each letter's chance. `bounds` part the works, which stand alone."""
    chances = _chances(letters, bounds, frequencies, copying)
    return np.negative(np.log(chances, out=chances), out=chances)


@kernel
def _chances(
    letters: Symbols,
    bounds: NDArray[np.int64],
    frequencies: NDArray[np.float32],
    copying: NDArray[np.float32],
) -> NDArray[np.float32]:
    chances = np.empty(len(letters), np.float32)
    in_work, nearby = np.zeros(len(frequencies), np.int32), np.zeros(len(frequencies), np.int32)
    for work in range(len(bounds) - 1):
        low, high = bounds[work], bounds[work + 1]
        for at in range(low, high):
            in_work[letters[at]] += 1
        for at in range(low, min(low + NEARBY, high)):
            nearby[letters[at]] += 1
        per_letter = 1 / (high - low - 1 + TRUST)
        back1 = back2 = back3 = back4 = -1
        run1 = run2 = run3 = run4 = 0
        for at in range(low, high):
            if at + NEARBY < high:
                nearby[letters[at + NEARBY]] += 1
            if at - NEARBY > low:
                nearby[letters[at - NEARBY - 1]] -= 1
            letter = int(letters[at])
            others = min(at + NEARBY, high - 1) - max(at - NEARBY, low)
            # A letter is no witness to its own frequency.
            usual = (in_work[letter] - 1 + TRUST * frequencies[letter]) * per_letter
            usual = (nearby[letter] - 1 + TRUST * usual) / (others + TRUST)
            copy1, copy2 = copying[0, run1], copying[1, run2]
            copy3, copy4 = copying[2, run3], copying[3, run4]
            same1, same2 = letter == back1, letter == back2
            same3, same4 = letter == back3, letter == back4
            # Each earlier letter in turn may be copied; failing that, the next is tried.
            chance = copy4 * same4 + (1 - copy4) * usual
            chance = copy3 * same3 + (1 - copy3) * chance
            chance = copy2 * same2 + (1 - copy2) * chance
            # Breaking off a long repetition is no evidence.
            chances[at] = max(copy1 * same1 + (1 - copy1) * chance, 0.7 * usual)
            run1, run2 = min(run1 + 1, 3) * same1, min(run2 + 1, 3) * same2
            run3, run4 = min(run3 + 1, 3) * same3, min(run4 + 1, 3) * same4
            back1, back2, back3, back4 = letter, back1, back2, back3
        for at in range(low, high):
            in_work[letters[at]] = nearby[letters[at]] = 0
    return chances
