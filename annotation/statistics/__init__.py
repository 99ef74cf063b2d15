"""What verdicts say about annotators and about the ranking. Nothing here imports Django."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

RESAMPLES = 1000


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def around(cls, value: float, draws: ArrayLike) -> "Estimate":
        low, high = np.percentile(np.asarray(draws), [2.5, 97.5])
        return cls(float(value), float(low), float(high))
