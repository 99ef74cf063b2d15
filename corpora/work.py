"""What every reader produces: a work, as one text with a packed table of its lines."""

import unicodedata
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, IntFlag
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Kind(IntEnum):
    VERSE = 0
    PRINTED = 1  # a line of prose as the printer or typist broke it
    PARAGRAPH = 2
    HEADING = 3
    SPEAKER = 4


class Break(IntEnum):
    """What stands between a line and the one before it."""

    NONE = 0
    STANZA = 1  # also the gap before a paragraph of printed lines
    POEM = 2
    SECTION = 3  # a book, chapter, act or scene
    LACUNA = 4


class Mark(IntFlag):
    NONE = 0
    SET_OFF = 1  # the initial is bold, coloured, turned or spaced apart
    DELETED = 2  # the editor thinks the line spurious
    VARIANT = 4  # the apparatus gives other readings for the line
    FOREIGN = 8  # the line is not in the language of its work
    NUMBERED = 16  # it begins a section or paragraph that an editor has numbered


UNNAMED = "unnamed"

# `start` and `end` are byte offsets into the text. `number` is the line's number in its
# document, which cites it where the source offers nothing better. Stored chunks hold these rows
# as they are, so a change needs a new corpora.text.packing.FORMAT.
LINE = np.dtype(
    [
        ("start", "<u4"),
        ("end", "<u4"),
        ("number", "<u4"),
        ("kind", "u1"),
        ("before", "u1"),
        ("marks", "u1"),
        ("spare", "u1"),
    ]
)


class Document(NamedTuple):
    """A stretch of a work with a title of its own, such as a wiki page or a scanned page."""

    title: str
    first_line: int = 0
    url: str = ""
    revision: str = ""


class Variant(NamedTuple):
    """Another reading of `lemma`, which stands at `column` in its line."""

    column: int
    lemma: str
    reading: str
    witnesses: str = ""


class Line(NamedTuple):
    text: str
    kind: Kind
    before: Break
    marks: Mark
    citation: str


@dataclass(slots=True)
class Work:
    """The unit of ranking: an acrostic may cross its documents, but never leaves it.

    Lines are counted from 0 through the whole work. They lie in `text` in order and do not
    overlap; bytes between them, such as line numbers, belong to no line.
    """

    key: str  # the same whenever this source is imported again, and unique in its corpus
    title: str
    text: bytes  # valid UTF-8, in any normal form
    table: bytes  # rows of LINE
    documents: Sequence[Document]  # at least one, in order, the first at line 0
    language: str = ""  # an ISO 639 code, the shortest there is; empty if unknown
    author: str = ""
    date: str = ""  # of composition, never of an edition
    licence: str = ""
    urn: str = ""  # the CTS URN of the edition; see citations.cts_reference
    editor: str = ""
    translator: str = ""  # UNNAMED for a translation that names none
    edition_date: str = ""
    citations: Sequence[str] = ()  # one for each line, or none
    variants: Mapping[int, Sequence[Variant]] = field(default_factory=dict)
    languages: Mapping[int, str] = field(default_factory=dict)  # of the FOREIGN lines
    has_rows: bool = False  # whether `number` is the line's row in its file

    def __len__(self) -> int:
        return len(self.table) // LINE.itemsize

    @property
    def rows(self) -> NDArray[Any]:
        return np.frombuffer(self.table, dtype=LINE)

    def lines(self, first: int = 0, stop: int | None = None) -> list[Line]:
        """The lines from `first` up to `stop`, in Unicode NFC."""
        return [
            Line(
                unicodedata.normalize("NFC", self.text[start:end].decode()),
                Kind(kind),
                Break(before),
                Mark(marks),
                self._cite(index, number),
            )
            for index, (start, end, number, kind, before, marks, _) in enumerate(
                self.rows[first:stop].tolist(), first
            )
        ]

    def citation(self, line: int) -> str:
        return self._cite(line, self.rows["number"][line])

    def _cite(self, line: int, number: int) -> str:
        return self.citations[line] if self.citations else f"line {number}"

    def row(self, line: int) -> int | None:
        """Where a text editor shows the line, if the source is a file of rows."""
        return int(self.rows["number"][line]) if self.has_rows else None

    def document_at(self, line: int) -> Document:
        return self.documents[bisect_right(self.documents, line, key=lambda d: d.first_line) - 1]
