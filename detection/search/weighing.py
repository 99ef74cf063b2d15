"""How good a hit is as an acrostic, and how often chance gives any word as good."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from acrostica.errors import Refusal
from corpora.work import Work
from detection.acrostic import Acrostic
from detection.chance import Chance
from detection.options import ScanOptions
from detection.patterns import PATTERNS
from detection.ranker.default import DefaultMethod
from detection.ranker.describing import Describer
from detection.ranker.runs import NEVER
from detection.ranker.strand import NO_CLOSING, NO_OPENING, PLAIN_EDGE, Edge
from detection.ranker.lexicon import load_lexicon
from detection.ranker.shelf import Shelf
from detection.ranker.weighing import Parted
from detection.ranking import Ranker
from detection.search.concordance import Hit

FLOOR = -9.0  # the lowest score of a decoy that is counted


class AsGood(NamedTuple):
    """How many results of some score chance would give."""

    expected: float
    at_least: bool = False  # the score is below those of the decoys that were counted

    @classmethod
    def among(cls, chance: Chance, score: float) -> "AsGood":
        return cls(float(chance.expected(score)), score < FLOOR)


def score_hit(work: Work, hit: Hit, *, cues: bool = True) -> Acrostic:
    """What the ranker makes of just these letters. It is not told what word was sought."""
    shelf, pattern = Shelf([work], load_lexicon(work.language)), PATTERNS[hit.pattern]
    strand = next(islice(pattern.strands(shelf), hit.strand, None))
    chosen = np.arange(hit.place, hit.place + len(hit.shape.units))
    parted, worth = pattern.weigh(shelf, Parted.by_work(shelf, strand))
    if len(parted.strand) != len(strand):  # syllables have been spelt out
        chosen = np.flatnonzero(np.isin(parted.strand.lines, strand.lines[chosen]))
    # One letter more, which no word may take, carries the edge after the last.
    at = np.append(chosen, min(chosen[-1] + 1, len(parted.strand) - 1))
    edges, worth = parted.strand.edges[at], worth[at]
    edges[1:-1] = edges[1:-1] & PLAIN_EDGE | NO_OPENING | NO_CLOSING
    edges[-1] = (edges[-1] & PLAIN_EDGE if at[-1] > chosen[-1] else Edge.START) | NO_OPENING
    worth[-1] = 2 * NEVER
    part = Parted(parted.strand.picked(at, edges=edges), np.array([0, len(at)]), parted.works)
    found = DefaultMethod(shelf, cues=cues).read(pattern, part, worth, NEVER / 4)
    if not len(found.scores):
        raise Refusal("The ranker cannot read these letters.")
    return Describer(shelf, found)(0)


def decoy_ranker(patterns: tuple[str, ...], size: int, *, cues: bool = True) -> Ranker:
    """Of its rankings only `chance` is wanted, and that down to the score of a short word."""
    ranker = Ranker(ScanOptions(patterns=patterns, cues=cues, top=1), size)
    ranker.floor = FLOOR
    return ranker
