"""How unlikely each letter of a strand is, if the poet gave no thought to it."""

from functools import cache
from typing import Any

import numpy as np
from numpy import uint64 as u
from numpy.typing import NDArray

from acrostica.compiled import kernel
from detection.ranker.text import Symbols, int64

Floats = NDArray[np.float32]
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
# For each lag, in two bits, how many letters running have copied; then in one, whether this does.
HABIT = np.dtype([("copied", "f4"), ("free", "f4"), ("next", "i8")])


def surprise(
    letters: Any, bounds: NDArray[np.int64], frequencies: Floats, *, rhyming: bool = False
) -> Floats:
    """Minus the log of each letter's chance. `bounds` part the works, which stand alone."""
    chances = _chances(letters, bounds, frequencies, _habits(rhyming))
    return np.negative(np.log(chances, out=chances), out=chances)


@cache
def _habits(rhyming: bool) -> NDArray[Any]:
    """A letter's chance is `copied`, and `free` times its usual one."""
    habits, states = np.zeros(1 << 12, HABIT), np.arange(1 << 12)
    habits["free"] = 1
    # Each earlier letter in turn may be copied; failing that, the next is tried.
    for lag, chances in reversed(list(enumerate(RHYMING if rhyming else COPYING))):
        running, same = states >> 4 + 2 * lag & 3, states >> lag & 1
        habits["copied"] = chances[running] * same + (1 - chances[running]) * habits["copied"]
        habits["free"] *= 1 - chances[running]
        habits["next"] |= np.minimum(running + 1, 3) * same << 4 + 2 * lag
    return habits


@kernel
def _chances(
    letters: Symbols, bounds: NDArray[np.int64], frequencies: Floats, habits: NDArray[Any]
) -> Floats:
    chances = np.empty(len(letters), np.float32)
    in_work, nearby = np.zeros(len(frequencies), np.int32), np.zeros(len(frequencies), np.int32)
    for work in range(len(bounds) - 1):
        low, high = bounds[work], bounds[work + 1]
        for at in range(low, high):
            in_work[u(letters[u(at)])] += 1
        for at in range(low, min(low + NEARBY, high)):
            nearby[u(letters[u(at)])] += 1
        per_letter, others = TRUST / (high - low - 1 + TRUST), min(NEARBY, high - low) - 1 + TRUST
        back1 = back2 = back3 = back4 = -1
        state = 0
        for at in range(low, high):
            if at + NEARBY < high:
                nearby[u(letters[u(at + NEARBY)])] += 1
                others += 1
            if at - NEARBY > low:
                nearby[u(letters[u(at - NEARBY - 1)])] -= 1
                others -= 1
            letter = int64(letters[u(at)])
            # A letter is no witness to its own frequency.
            usual = (in_work[u(letter)] - 1 + TRUST * frequencies[u(letter)]) * per_letter
            usual = (nearby[u(letter)] - 1 + usual) / others
            state |= int(letter == back1) | int(letter == back2) << 1
            state |= int(letter == back3) << 2 | int(letter == back4) << 3
            habit = habits[u(state)]
            # Breaking off a long repetition is no evidence.
            chances[u(at)] = max(habit["copied"] + habit["free"] * usual, 0.7 * usual)
            state = habit["next"]
            back1, back2, back3, back4 = letter, back1, back2, back3
        if high - low > len(frequencies):
            in_work[:], nearby[:] = 0, 0
        else:
            for at in range(low, high):
                in_work[letters[at]] = nearby[letters[at]] = 0
    return chances
