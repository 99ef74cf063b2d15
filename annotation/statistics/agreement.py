"""How far annotators agree, beyond chance."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import krippendorff
import numpy as np

from annotation.statistics import RESAMPLES, Estimate

# One item's judgements, by annotator. Whoever did not judge it is absent.
Unit = Mapping[str, Hashable]


class Pair(NamedTuple):
    first: str
    second: str
    shared: int
    agreed: int
    kappa: float | None  # None where both gave one and the same answer throughout


def alpha(units: Iterable[Unit]) -> Estimate | None:
    """Krippendorff's nominal alpha, with a bootstrap over items. None where it is undefined."""
    judged = [list(unit.values()) for unit in units if len(unit) > 1]
    answers = list(dict.fromkeys(answer for unit in judged for answer in unit))
    if len(answers) < 2:
        return None
    counts = np.array([[unit.count(answer) for answer in answers] for unit in judged])
    value = krippendorff.alpha(value_counts=counts, level_of_measurement="nominal")

    # Items with the same counts are alike, so a resample is only how many of each kind it has.
    # That makes a thousand resamples cost less than one call of the library on every item.
    kinds, sizes = np.unique(counts, axis=0, return_counts=True)
    drawn = np.random.default_rng(0).multinomial(len(counts), sizes / len(counts), RESAMPLES)
    judges, totals = kinds.sum(axis=1), drawn @ kinds
    observed = drawn @ ((judges**2 - (kinds**2).sum(axis=1)) / (judges - 1))
    n = totals.sum(axis=1)
    expected = (n**2 - (totals**2).sum(axis=1)) / (n - 1)
    return Estimate.around(value, 1 - observed[expected > 0] / expected[expected > 0])


def pairwise_kappa(units: Iterable[Unit]) -> list[Pair]:
    """Cohen's kappa for each two annotators, over the items that both judged."""
    shared: dict[tuple[str, str], list[tuple[Hashable, Hashable]]] = defaultdict(list)
    for unit in units:
        for first, second in combinations(sorted(unit), 2):
            shared[first, second].append((unit[first], unit[second]))
    return [
        Pair(first, second, len(answers), sum(a == b for a, b in answers), _kappa(answers))
        for (first, second), answers in sorted(shared.items())
    ]


def _kappa(answers: Sequence[tuple[Hashable, Hashable]]) -> float | None:
    from nltk.metrics.agreement import AnnotationTask  # a third of a second to import

    if len({answer for both in answers for answer in both}) < 2:
        return None
    rows = [(str(who), item, both[who]) for item, both in enumerate(answers) for who in (0, 1)]
    return AnnotationTask(rows).kappa_pairwise("0", "1")
