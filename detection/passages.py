"""Lines as a page shows them, with their hidden letters marked."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from corpora.work import Break, Kind, Line, Mark, Work
from detection.acrostic import Cell

# Of a longer line, which is a paragraph of prose, only what surrounds the letters is quoted.
QUOTED_WIDTH = 110


class Piece(NamedTuple):
    text: str
    hidden: bool = False


@dataclass(slots=True)
class MarkedLine:
    index: int  # in the work
    pieces: list[Piece]
    citation: str = ""
    classes: list[str] = field(default_factory=list)  # of the stylesheet's .line
    language: str = ""  # where it is not the work's
    skipped: int = 0  # lines left out before this one

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


def split(text: str, cells: Iterable[Cell]) -> list[Piece]:
    """Cut a line at its cells. A letter keeps its accents and vowel points."""
    pieces, done = [], 0
    for _, column, length in sorted(cells):
        start, end = max(column, done), column + length
        while end < len(text) and unicodedata.category(text[end]).startswith("M"):
            end += 1
        if end > start:
            pieces += [Piece(text[done:start]), Piece(text[start:end], True)]
            done = end
    return [piece for piece in [*pieces, Piece(text[done:])] if piece.text]


def abridge(pieces: list[Piece], width: int = QUOTED_WIDTH) -> list[Piece]:
    """Shorten the stretches between the hidden letters of a long line, at spaces if it has any."""

    def head(text: str, size: int) -> str:
        return text[:size].rsplit(" ", 1)[0]

    def tail(text: str, size: int) -> str:
        return text[-size:].split(" ", 1)[-1]

    kept = []
    for at, (text, hidden) in enumerate(pieces):
        if not hidden and len(text) > width:
            if at == len(pieces) - 1:
                text = f"{head(text, width - 10)} …"
            elif at == 0:
                text = f"… {tail(text, width // 2)}"
            else:
                text = f"{head(text, width // 2)} … {tail(text, width // 4)}"
        kept.append(Piece(text, hidden))
    return kept


def by_line(cells: Iterable[Cell]) -> dict[int, list[Cell]]:
    lines = defaultdict(list)
    for cell in cells:
        lines[cell.line].append(cell)
    return dict(lines)


def mark_lines(
    lines: Sequence[Line],
    first: int,
    cells: Iterable[Cell],
    languages: Mapping[int, str] | None = None,
) -> list[MarkedLine]:
    """Mark `cells` in lines that begin at line `first` of their work."""
    places = by_line(cells)
    return [
        MarkedLine(
            index,
            split(line.text, places.get(index, ())),
            line.citation.removeprefix("line "),
            _classes(line),
            (languages or {}).get(index, ""),
        )
        for index, line in enumerate(lines, first)
    ]


def _classes(line: Line) -> list[str]:
    classes = [line.before.name.lower()] if line.before != Break.NONE else []
    if line.kind not in (Kind.VERSE, Kind.PRINTED):
        classes.append(line.kind.name.lower())
    if line.marks & Mark.DELETED:
        classes.append("deleted")
    return classes


def focus(lines: list[MarkedLine], first: int, last: int, *, short: bool) -> list[MarkedLine]:
    """Fade what lies outside lines `first` to `last`, and abridge prose if it is to be `short`."""
    for line in lines:
        if not first <= line.index <= last:
            line.classes.append("context")
        if short:
            line.pieces = abridge(line.pieces, 3 * QUOTED_WIDTH)
    return lines


def passage(work: Work, cells: Sequence[Cell], context: int = 3) -> list[MarkedLine]:
    """The lines that hold `cells`, with `context` lines on either side."""
    first, last = min(cells).line, max(cells).line
    start = max(0, first - context)
    lines = mark_lines(work.lines(start, last + 1 + context), start, cells, work.languages)
    return focus(lines, first, last, short=True)


def quote(quotation: Iterable[Sequence], cells: Iterable[Cell]) -> list[MarkedLine]:
    """Mark a result's own lines, given as (index, text), where its work is not at hand."""
    places, lines = by_line(cells), list[MarkedLine]()
    for index, text in quotation:
        skipped = index - lines[-1].index - 1 if lines else 0
        lines.append(
            MarkedLine(index, abridge(split(text, places.get(index, ()))), skipped=skipped)
        )
    return lines
