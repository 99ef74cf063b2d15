from collections.abc import Iterator

import numpy as np

from detection.patterns.pattern import Pattern
from detection.ranker.shelf import Shelf
from detection.ranker.strand import NO_OPENING, Strand

LONGEST = 40


def strands(shelf: Shelf) -> Iterator[Strand]:
    """Each strand is a row of diagonals, end to end; between them they start at every line."""
    for phase in range(min(LONGEST, len(shelf.initials))):
        places = (shelf.places - phase) % LONGEST
        strand = shelf.letter_of_lines(places)
        first = places[places < shelf.widths] == 0
        strand.edges[:] = np.where(first, strand.edges, strand.edges | NO_OPENING)
        yield strand


PATTERN = Pattern("diagonal", "Letter n of line n", strands, ways=2)
