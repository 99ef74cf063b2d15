"""A ranking learnt from verdicts, and the test of whether it beats the ranker's own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotation.statistics import RESAMPLES, Estimate

FOLDS = 5
FEWEST = 10  # of real acrostics, and of accidents

Features = Mapping[str, float]


@dataclass(frozen=True)
class Reranker:
    """Ridge logistic regression on standardised features."""

    names: list[str]
    mean: NDArray[Any]
    spread: NDArray[Any]
    weights: NDArray[Any]

    @classmethod
    def fit(cls, examples: Sequence[Features], real: NDArray[Any]) -> "Reranker":
        names = sorted({name for example in examples for name in example})
        raw = _matrix(examples, names)
        spread = np.where(raw.std(axis=0) > 1e-9, raw.std(axis=0), 1)
        model = cls(names, raw.mean(axis=0), spread, np.zeros(len(names) + 1))
        design, ridge = model._design(raw), np.diag([1.0] * len(names) + [0.01])
        for _ in range(25):  # Newton's method; it converges in under ten steps
            p = _logistic(design @ model.weights)
            slope = design.T @ (real - p) - ridge @ model.weights
            model.weights[:] += np.linalg.solve((design.T * p * (1 - p)) @ design + ridge, slope)
        return model

    def predict(self, examples: Sequence[Features]) -> NDArray[Any]:
        """How likely the team is to call each one intentional."""
        return _logistic(self._design(_matrix(examples, self.names)) @ self.weights)

    def _design(self, raw: NDArray[Any]) -> NDArray[Any]:
        return np.column_stack([(raw - self.mean) / self.spread, np.ones(len(raw))])


class Trial(NamedTuple):
    """Average precision of the two rankings, on labels that the learnt one had not seen."""

    original: float
    learnt: float
    gain: Estimate
    model: Reranker

    @property
    def offered(self) -> bool:
        return self.gain.low > 0


def cross_validate(
    examples: Sequence[Features], labels: Sequence[bool], works: Sequence[Any]
) -> Trial | None:
    """Hold out whole works, since one poet's acrostics are alike. None with too few labels."""
    real = np.array(labels, dtype=float)
    distinct, work = np.unique(np.array(works), return_inverse=True)
    if min(real.sum(), (1 - real).sum()) < FEWEST or len(distinct) < FOLDS:
        return None
    random = np.random.default_rng(0)
    fold = random.permutation(len(distinct))[work] % FOLDS
    score, learnt = np.array([example["score"] for example in examples]), np.zeros(len(real))
    for held in (fold == number for number in range(FOLDS)):
        model = Reranker.fit([examples[i] for i in np.flatnonzero(~held).tolist()], real[~held])
        learnt[held] = model.predict([examples[i] for i in np.flatnonzero(held).tolist()])

    orders = [np.argsort(-values, kind="stable") for values in (score, learnt)]

    def both(times: NDArray[Any]) -> list[float]:
        return [_average_precision(real[order], times[work[order]]) for order in orders]

    before, after = both(np.ones(len(distinct)))
    even = np.full(len(distinct), 1 / len(distinct))
    gains = np.diff([both(random.multinomial(len(distinct), even)) for _ in range(RESAMPLES)])
    return Trial(
        before, after, Estimate.around(after - before, gains), Reranker.fit(examples, real)
    )


def _average_precision(real: NDArray[Any], times: NDArray[Any]) -> float:
    """Of a list, best first, in which each entry stands the given number of times."""
    hits = real * times
    return float(hits @ (hits.cumsum() / np.maximum(times.cumsum(), 1)) / max(hits.sum(), 1))


def _matrix(examples: Sequence[Features], names: list[str]) -> NDArray[Any]:
    rows = [[example.get(name, 0.0) for name in names] for example in examples]
    return np.array(rows, dtype=float).reshape(len(examples), len(names))


def _logistic(x: NDArray[Any]) -> NDArray[Any]:
    return 0.5 + 0.5 * np.tanh(x / 2)
