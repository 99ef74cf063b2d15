"""Where and how often a word is hidden, by work and by pattern, against chance."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from acrostica.errors import Refusal
from detection.search.block import Block
from detection.search.matching import Matcher
from detection.search.query import ANY, Form, Query, Shape

MOST_HITS = 1_000_000


class Hit(NamedTuple):
    work: int
    pattern: str
    strand: int
    detail: str
    place: int  # of its first letter, among those that its strand has in this work
    shape: Shape
    block: Any  # as given to `add`
    start: int  # in the block

    @property
    def stop(self) -> int:
        return self.start + len(self.shape.units)


@dataclass
class Tally:
    """The figures of one pattern in one language."""

    pattern: str
    language: str
    form: Form  # the word as it is first sought
    shapes: int = 0
    parts: int = 0
    letters: int = 0
    places: int = 0  # at which `form` could begin
    counts: Counter[str] = field(default_factory=Counter)  # of its letters
    found: int = 0
    expected: float = 0.0

    def __iadd__(self, other: "Tally") -> "Tally":
        for name in ("parts", "letters", "places", "found", "expected"):
            setattr(self, name, getattr(self, name) + getattr(other, name))
        self.shapes = max(self.shapes, other.shapes)
        self.counts.update(other.counts)
        return self


class WorkCount(NamedTuple):
    work: int
    found: int
    expected: float


class Concordance:
    """Takes blocks one at a time, and keeps none of their letters."""

    def __init__(self, query: Query) -> None:
        self.query, self.found = query, 0
        self.unsearched: Counter[str] = Counter()  # how many works, by reason
        self._tallies: dict[tuple[str, str], Tally] = {}
        self._works = [np.zeros((3, 0))]  # columns of WorkCount
        self._hits = [np.zeros((5, 0), np.int64)]  # work, strand, place, start, index into _kinds
        self._kinds: list[tuple[Any, str, Any, Shape]] = []

    def add(self, block: Block, name: Any = None, only: Any = None) -> None:
        """`name` comes back with the block's hits. `only` holds the works wanted, if not all."""
        works = np.asarray(block.works)
        wanted = np.ones(len(works), np.bool_) if only is None else np.isin(works, only)
        if block.unsearched and block.pattern == self.query.patterns[0] and wanted.any():
            self.unsearched[block.unsearched] += int(wanted.sum())
        if not len(block.letters) or not (matcher := Matcher(block, self.query)).shapes:
            return
        firsts, owners, strands = block.parts
        counted, found = wanted[owners], np.zeros(len(works))
        for shape, starts in matcher.hits():
            parts = np.searchsorted(firsts, starts, "right") - 1
            starts, parts = starts[counted[parts]], parts[counted[parts]]
            self._check(len(starts))
            found += np.bincount(owners[parts], minlength=len(works))
            kind = np.full(len(starts), len(self._kinds))
            self._kinds.append((name, block.pattern, block.details, shape))
            rows = [works[owners[parts]], strands[parts], starts - firsts[parts], starts, kind]
            self._hits.append(np.array(rows))
        expected = np.bincount(owners, matcher.expected() * counted, len(works))
        self._works.append(np.array([works, found, expected])[:, found + expected > 0])
        form = matcher.shapes[0].units
        tally = self._tallies.setdefault(
            (block.pattern, block.language), Tally(block.pattern, block.language, form)
        )
        tally += Tally(
            block.pattern,
            block.language,
            form,
            shapes=len(matcher.shapes),
            parts=int(counted.sum()),
            letters=int(matcher.sizes[counted].sum()),
            places=int(matcher.places(len(form))[counted].sum()),
            counts=Counter({u: int(matcher.counts[u][counted].sum()) for u in form if u != ANY}),
            found=int(found.sum()),
            expected=float(expected.sum()),
        )

    def _check(self, more: int) -> None:
        self.found += more
        if self.found > MOST_HITS:
            raise Refusal(
                f"{self.query.label} is there more than {MOST_HITS:,} times. "
                "Give more letters, or search fewer texts."
            )

    @property
    def tallies(self) -> list[Tally]:
        tallies = [tally for tally in self._tallies.values() if tally.places or tally.found]
        return sorted(tallies, key=lambda t: (self.query.patterns.index(t.pattern), t.language))

    @property
    def expected(self) -> float:
        return sum(tally.expected for tally in self.tallies)

    @cached_property
    def _ranked(self) -> Any:
        works, found, expected = np.hstack(self._works)
        hiding = np.unique(works[found > 0])
        at = np.searchsorted(hiding, works)
        at[np.append(hiding, -1)[at] != works] = len(hiding)
        found, expected = (
            np.bincount(at, each, len(hiding) + 1)[:-1] for each in (found, expected)
        )
        # The log ratio of two Poisson likelihoods: with the mean found, and with that expected.
        surprise = found * np.log(found / np.maximum(expected, 1e-300)) - found + expected
        order = np.argsort(-np.sign(found - expected) * surprise, kind="stable")
        return hiding[order].astype(int), found[order].astype(int), expected[order]

    @property
    def work_count(self) -> int:
        return len(self._ranked[0])

    def works(self, first: int, stop: int) -> list[WorkCount]:
        """Of those that hide the word; the one furthest above chance comes first."""
        return list(map(WorkCount, *(column[first:stop].tolist() for column in self._ranked)))

    def hits(self, first: int, stop: int) -> list[Hit]:
        """Exact hits come first, in the order of `works`."""
        works, strands, places, _, kinds = hits = np.hstack(self._hits)
        ranks = np.argsort(self._ranked[0])
        ranks = ranks[np.searchsorted(self._ranked[0], works, sorter=ranks)]
        faulty = np.array([shape.fault > 0 for *_, shape in self._kinds])[kinds]
        patterns = np.array([self.query.patterns.index(kind[1]) for kind in self._kinds])[kinds]
        order = np.lexsort((places, strands, patterns, ranks, faulty))[first:stop]
        return [
            Hit(work, pattern, strand, details[strand], place, shape, name, start)
            for work, strand, place, start, kind in hits[:, order].T.tolist()
            for name, pattern, details, shape in [self._kinds[kind]]
        ]
