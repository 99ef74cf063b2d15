from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from corpora.work import Break, Kind
from detection.patterns.pattern import Pattern
from detection.ranker.shelf import Shelf
from detection.ranker.strand import Edge, Strand


def strands(shelf: Shelf) -> Iterator[Strand]:
    lines = shelf.text_lines
    kinds = shelf.kinds.take(lines.lines)
    opens = (kinds == Kind.PARAGRAPH) | ((kinds == Kind.PRINTED) & (lines.edges >= Edge.STANZA))
    yield lines.only(opens).coarse(below=Edge.POEM)

    chapters = lines.only((lines.edges == Edge.POEM) | (lines.edges == Edge.START))
    yield replace(chapters.coarse(below=Edge.START), detail="first of each chapter or poem")

    # Where chapters hold verses or subheadings, only the greater breaks count.
    sections = np.where(shelf.rows["before"] == Break.SECTION, np.uint8(Edge.POEM), np.uint8(0))
    if sections.any():
        sections[shelf.first_lines[:-1]] = Edge.START
        lines = replace(shelf.rows_strand, edges=sections).only(shelf.is_text)
        chapters = lines.only(lines.edges >= Edge.POEM, detail="first of each chapter")
        yield chapters.coarse(below=Edge.START)


PATTERN = Pattern(
    "paragraph", "The initial of each paragraph, or the first of each chapter", strands
)
