"""What a pattern is."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from detection.ranker.runs import Floats
from detection.ranker.shelf import Shelf
from detection.ranker.strand import Strand
from detection.ranker.weighing import Parted, weigh_letters


@dataclass(frozen=True)
class Pattern:
    name: str
    description: str
    strands: Callable[[Shelf], Iterable[Strand]]
    ways: int = 1  # about how many strands it tries; each is another chance of an accident
    weigh: Callable[[Shelf, Parted], tuple[Parted, Floats]] = weigh_letters
    spells_words: bool = True  # if not, `weigh` gives the whole evidence of each cell

    @property
    def odds(self) -> float:
        return -math.log(self.ways)
