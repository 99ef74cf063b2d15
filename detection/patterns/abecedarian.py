from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from detection.patterns.alternate import at_steps
from detection.patterns.pattern import Pattern
from detection.patterns.stanza import stanza_initials
from detection.ranker.runs import Floats
from detection.ranker.shelf import Shelf
from detection.ranker.strand import Source, Strand
from detection.ranker.weighing import Parted

LONGEST_STEP = 12  # lines
# After a letter comes the next, or the one after that, or some other.
NEXT, SKIPPED, OTHER = 0.9, 0.05, 0.05


def strands(shelf: Shelf) -> Iterator[Strand]:
    yield shelf.text_lines
    yield replace(stanza_initials(shelf), detail="by stanza")
    yield from at_steps(shelf, shelf.text_lines, range(2, LONGEST_STEP + 1))


def weigh(shelf: Shelf, parted: Parted) -> tuple[Parted, Floats]:
    lexicon, strand = shelf.lexicon, parted.strand
    frequencies = lexicon.frequencies[Source.INITIAL]
    chance = frequencies[strand.letters]
    follows = np.zeros(len(strand))
    # How many of the two letters before belong to the same work.
    known = np.arange(len(strand)) - np.repeat(parted.bounds[:-1], np.diff(parted.bounds))
    for alphabet in lexicon.language.alphabets:
        order = list(dict.fromkeys(lexicon.encode(alphabet)))
        ranks = np.full(len(frequencies), -99)
        ranks[order] = range(len(order))
        rank = ranks[strand.letters]
        step, double = rank - np.roll(rank, 1), rank - np.roll(rank, 2)
        step[known < 1] = double[known < 2] = 0
        leads = np.roll(step, -1) == 1
        ways = [(step == 1) | (leads & (rank == 0)), leads, (step == 2) | (double == 2)]
        follows = np.maximum(follows, np.select(ways, [NEXT, chance, SKIPPED]))
    return parted, np.log(follows / chance + OTHER).astype(np.float32)


PATTERN = Pattern(
    "abecedarian",
    "The alphabet, by stanza or at a regular step of lines",
    strands,
    ways=40,
    weigh=weigh,
    spells_words=False,
)
