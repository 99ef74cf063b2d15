from collections.abc import Iterator
from dataclasses import replace

from detection.patterns.pattern import Pattern
from detection.ranker.shelf import Shelf
from detection.ranker.strand import Strand

WIDEST = 60  # letters; spaces and punctuation do not count


def strands(shelf: Shelf) -> Iterator[Strand]:
    for place in range(1, min(WIDEST, shelf.widths.max(initial=0))):
        yield replace(shelf.letter_of_lines(place), detail=f"letter {place + 1}")


PATTERN = Pattern("mesostich", "Letter n of each line, for any fixed n", strands, ways=30)
