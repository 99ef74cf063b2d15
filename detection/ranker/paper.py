"""The method of Fedchin, Cooperman, Chaudhuri and Dexter (2025), with AcrosticSleuth's guards."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from detection.patterns.pattern import Pattern
from detection.ranker.batch import Batch
from detection.ranker.default import StrandRuns
from detection.ranker.first_pass import best_runs, whole
from detection.ranker.names import no_names
from detection.ranker.priors import FOR_PAPER
from detection.ranker.runs import Runs, Vocabulary, Weighed
from detection.ranker.strand import PLAIN_EDGE, SHORTEST, Source, places_within
from detection.ranker.surprise import TRUST
from detection.ranker.text import Symbols
from detection.ranker.trie import FOREIGN
from detection.ranker.weighing import SplitStrand

LONGEST_RUN = 50
LONGEST_PERIOD = 6
LEAD = 9.0  # its scores, which pay nothing for boundaries, run this much above the default's


def initials_of(batch: Batch) -> Counter[str]:
    """Keyed by language and symbol, so that counts from anywhere can be added up."""
    counts = np.bincount(batch.rows_strand.letters[batch.is_text])
    code = batch.lexicon.language.code
    return Counter({f"{code} {symbol}": int(n) for symbol, n in enumerate(counts) if n})


class PaperMethod:
    def __init__(self, batch: Batch, initials: Mapping[str, int]) -> None:
        self.lexicon = lexicon = batch.lexicon
        counts = lexicon.frequencies * TRUST  # which matters only in a very small corpus
        symbols = range(counts.shape[1])
        counts[Source.INITIAL] += [initials.get(f"{lexicon.language.code} {n}", 0) for n in symbols]
        self.surprise = -np.log(counts / counts.sum(axis=1, keepdims=True)).astype(np.float32)

    def prior(self, pattern: Pattern) -> float:
        return 0.0

    def find(self, pattern: Pattern, split: SplitStrand, floor: float) -> StrandRuns:
        strand, names, lexicon = split.strand, no_names(len(split.strand)), self.lexicon
        letters = np.where(repetitive(strand.letters, split.bounds), FOREIGN, strand.letters)
        worth = self.surprise[strand.source, strand.letters]
        weighed = Weighed(letters.astype(np.uint16), worth, strand.edges, *names)
        pieces = Vocabulary(lexicon.nodes, lexicon.speller, 0)
        runs = best_runs(weighed, whole(split.bounds), pieces, FOR_PAPER, floor)
        for run in np.flatnonzero(runs.stops - runs.starts > LONGEST_RUN).tolist():
            _cap(weighed, pieces, runs, run)
        long = runs.stops - runs.starts >= SHORTEST
        return StrandRuns(pattern, split, weighed, FOR_PAPER, runs).only(long)

    def company(self, found: StrandRuns) -> None:
        return None

    def weigh(self, found: StrandRuns, company: None, floor: float) -> StrandRuns:
        """It takes no second look."""
        return found


def _cap(strand: Weighed, pieces: Vocabulary, runs: Runs, run: int) -> None:
    """Its best stretch within the cap takes the place of a run that is too long."""
    firsts = np.arange(runs.starts[run], runs.stops[run] - LONGEST_RUN + 1)
    at = (firsts[:, None] + np.arange(LONGEST_RUN)).ravel()
    stretches = strand.picked(at)
    stretches.edges[:] &= PLAIN_EDGE
    capped = best_runs(
        stretches, whole(np.arange(0, len(at) + 1, LONGEST_RUN)), pieces, FOR_PAPER, -99.0
    )
    best = capped.scores.argmax()
    start, stop = capped.starts[best], capped.stops[best]
    runs.starts[run], runs.stops[run] = at[start], at[stop - 1] + 1
    runs.scores[run] = capped.scores[best]
    runs.words[at[start:stop]] = capped.words[start:stop]


def repetitive(letters: Symbols, bounds: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Letters that begin a third round of a short period, as the last of AAA or ABABA does."""
    place = places_within(bounds)
    marked = np.zeros(len(letters), np.bool_)
    for period in range(1, LONGEST_PERIOD + 1):
        same = letters == np.roll(letters, period)
        streak = same & (place >= 2 * period)
        for back in range(1, period + 1):
            streak[back:] &= same[:-back]
        marked |= streak
    return marked
