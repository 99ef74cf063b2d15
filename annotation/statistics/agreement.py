"""How far annotators agree, beyond chance."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import krippendorff
import numpy as np

from annotation.statistics import RESAMPLES, Estimate

# One item's judgements, by annotator. Whoever did not judge it is absent.
Unit = Mapping[str, str]


class Pair(NamedTuple):
    first: str
    second: str
    shared: int
    agreed: int
    kappa: float | None  # None where both gave one and the same answer throughout


def alpha(units: Iterable[Unit]) -> Estimate | None:
    """Krippendorff's nominal alpha, with a bootstrap over items. None where it is undefined."""
    return alpha_of_counts(Counter(tuple(sorted(unit.values())) for unit in units))


def alpha_of_counts(items: Mapping[tuple[str, ...], int]) -> Estimate | None:
    """The same, given how many items received each combination of answers."""
    items = {given: n for given, n in items.items() if len(given) > 1}
    answers = sorted({answer for given in items for answer in given})
    if len(answers) < 2:
        return None
    kinds = np.array([[given.count(answer) for answer in answers] for given in items])
    sizes = np.array(list(items.values()))
    counts = kinds.repeat(sizes, axis=0)
    value = krippendorff.alpha(value_counts=counts, level_of_measurement="nominal")

    # A resample is only how many items of each kind it has, which makes a thousand of them
    # cheaper than one call of the library. The tests hold the two ways together.
    drawn = np.random.default_rng(0).multinomial(len(counts), sizes / len(counts), RESAMPLES)
    judges, totals = kinds.sum(axis=1), drawn @ kinds
    observed = drawn @ ((judges**2 - (kinds**2).sum(axis=1)) / (judges - 1))
    n = totals.sum(axis=1)
    expected = (n**2 - (totals**2).sum(axis=1)) / (n - 1)
    return Estimate.around(value, 1 - observed[expected > 0] / expected[expected > 0])


def pairwise_kappa(units: Iterable[Unit]) -> list[Pair]:
    """Cohen's kappa for each two annotators, over the items that both judged."""
    shared: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    for unit in units:
        for first, second in combinations(sorted(unit), 2):
            shared[first, second].append((unit[first], unit[second]))
    return [
        Pair(first, second, len(answers), sum(a == b for a, b in answers), _kappa(answers))
        for (first, second), answers in sorted(shared.items())
    ]


def _kappa(answers: Sequence[tuple[str, str]]) -> float | None:
    from nltk.metrics.agreement import AnnotationTask  # a third of a second to import

    if len({answer for both in answers for answer in both}) < 2:
        return None
    rows = [(str(who), item, both[who]) for item, both in enumerate(answers) for who in (0, 1)]
    return AnnotationTask(rows).kappa_pairwise("0", "1")
