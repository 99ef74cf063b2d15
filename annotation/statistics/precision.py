"""How often the ranker is right at each depth of its list, and what is left to find."""

from collections.abc import Collection, Mapping
from math import sqrt
from typing import NamedTuple

import numpy as np

from annotation.statistics import RESAMPLES, Estimate

Z = 1.959964


class Band(NamedTuple):
    first: int
    last: int
    labelled: int
    real: int
    precision: Estimate | None
    unlabelled: int


def rank_bands(length: int) -> list[tuple[int, int]]:
    """Ranks 1-10, 11-30, 31-100 and so on: precision changes with the logarithm of rank."""
    ends = [end for power in range(1, 10) for end in (10**power, 3 * 10**power) if end < length]
    return (
        list(zip([1, *(end + 1 for end in ends)], [*ends, length], strict=True)) if length else []
    )


def wilson(hits: int, trials: int) -> Estimate | None:
    if not trials:
        return None
    centre = (hits + Z**2 / 2) / (trials + Z**2)
    half = Z * sqrt(hits * (trials - hits) / trials + Z**2 / 4) / (trials + Z**2)
    return Estimate(hits / trials, max(centre - half, 0), min(centre + half, 1))


def precision_by_rank(
    real: Mapping[int, bool], length: int, others: Collection[int] = ()
) -> list[Band]:
    """`real` says of a fair sample of the ranks up to `length` whether each is an acrostic.

    `others` are ranks that have labels too, but were picked in a way that would bias the rate.
    """
    bands, known = [], {*real, *others}
    for first, last in rank_bands(length):
        labels = [label for rank, label in real.items() if first <= rank <= last]
        hits, left = sum(labels), last - first + 1 - sum(first <= rank <= last for rank in known)
        bands.append(Band(first, last, len(labels), hits, wilson(hits, len(labels)), left))
    return bands


def remaining(bands: list[Band]) -> Estimate | None:
    """Real acrostics among the unlabelled candidates of the bands that have labels.

    The interval is that of the beta-binomial prediction under Jeffreys' prior.
    """
    sampled = [band for band in bands if band.labelled]
    if not sampled:
        return None
    random = np.random.default_rng(0)
    draws = sum(
        random.binomial(
            b.unlabelled, random.beta(b.real + 0.5, b.labelled - b.real + 0.5, RESAMPLES)
        )
        for b in sampled
    )
    value, low, high = Estimate.around(
        sum(b.unlabelled * b.real / b.labelled for b in sampled), draws
    )
    return Estimate(value, min(low, value), max(high, value))
