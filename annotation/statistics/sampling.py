"""Which ranks of a list to put before annotators."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from annotation.statistics.precision import rank_bands

WINDOW = 10  # ranks on either side


def stratified(ranks: Sequence[int], size: int, random: np.random.Generator) -> list[int]:
    """As many from each band as from any other; what a small band lacks, the others make up."""
    given = np.array(ranks)
    bands = [given[(first <= given) & (given <= last)] for first, last in rank_bands(max(ranks))]
    turns = [
        (turn, int(rank)) for band in bands for turn, rank in enumerate(random.permutation(band))
    ]
    return [rank for _, rank in sorted(turns)[:size]]


def share_real(ranks: Sequence[int], expected_by_chance: Sequence[float]) -> NDArray[np.float64]:
    """Around each rank, the share of results that chance does not account for."""
    rank, expected, at = np.array(ranks), np.array(expected_by_chance), np.arange(len(ranks))
    low, high = np.maximum(at - WINDOW, 0), np.minimum(at + WINDOW, len(ranks) - 1)
    return 1 - np.clip(
        (expected[high] - expected[low]) / np.maximum(rank[high] - rank[low], 1), 0, 1
    )


def most_doubtful(ranks: Sequence[int], chances: NDArray[np.float64], size: int) -> list[int]:
    """Those nearest to an even chance, where a verdict teaches most."""
    return [ranks[at] for at in np.argsort(abs(chances - 0.5), kind="stable")[:size]]
