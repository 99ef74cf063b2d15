"""Paragraphs and tables of styled text, and the rows that they give the classifier."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest

from corpora.layout.draft import Draft
from corpora.layout.hints import Look, Style
from corpora.work import Break

PLAIN, STYLED, STRONG = 0, Look.STYLED.value, Look.STYLED.value | Look.STRONG.value
NOTE_MARK = re.compile(r"\s*(?:[\[(]?(?:\d{1,4}|[*†‡§]+)[\])]?|[\[(][a-zA-Z][\])])\s*")
_LETTER = re.compile(r"[^\W\d_]")
_NAME = re.compile(r"\s*[^\W\d_]{2}[\w .'’]{0,22}[.:]\s*")
_SPACES = re.compile(r"[\t\r\n\f][ \t\r\n\f]*| [ \t\r\n\f]+")
_NO_BREAK = Break.NONE  # an enum is slow to look up
_LOOKS = [Look(value) for value in range(128)]

Span = tuple[str, int]  # text, and its type: PLAIN, STYLED or STRONG
Row = list[Span]


@dataclass(slots=True)
class Block:
    """A paragraph, in the rows into which its writer broke it."""

    rows: list[Row] = field(default_factory=lambda: [[]])
    style: Style = Style.UNWRAPPED
    looks: int = 0
    indent: int = 0  # in characters
    space: float = 0  # above it, in points
    size: float = 0  # of its last letters, in points; none without text
    before: Break = Break.NONE
    apart: bool = False  # it has a gap above it, whatever its spacing
    runs_on: bool = False  # it begins the next block, as a drop capital does
    numbers: dict[int, str] | None = None  # in the margin, by row

    @property
    def text(self) -> str:
        return "\n".join(["".join([text for text, _ in row]) for row in self.rows])


def collapsed(text: str) -> str:
    """With one space for each run of the spaces that merely lay out the markup."""
    return _SPACES.sub(" ", text) if "\n" in text or "  " in text or "\t" in text else text


def table(rows: list[list[list[Block]]]) -> list[Block]:
    """The blocks of a table's cells, in the order in which one reads them."""
    rows = [[cell for cell in row if _LETTER.search(_text(cell))] for row in rows]
    for row in rows:
        if len(row) > 1 and len(row[0]) == 1 and len(_text(row[0])) == 1:  # initials in a column
            row[0][0].runs_on = True
            row[:2] = [row[0] + row[1]]
    wide = [row for row in rows if len(row) > 1]
    if len(wide) < 2 or 2 * sum(len(_text(row[0])) for row in wide) < 40 * len(wide):
        return [block for row in rows for cell in row or [[Block()]] for block in cell]
    # Columns of some width are texts side by side, such as a poem and its translation.
    blocks: list[Block] = []
    for column in zip_longest(*rows, fillvalue=[Block()]):
        blocks += [Block(before=Break.POEM), *(block for cell in column for block in cell)]
    return blocks


def _text(cell: list[Block]) -> str:
    return "".join(block.text for block in cell).strip()


def _mark_speakers(blocks: list[Block]) -> None:
    """Bold names that keep coming back, a few lines apart, are no titles."""
    bold = [
        (block, name)
        for block in blocks
        if len(block.rows) == 1 and block.rows[0] and block.rows[0][0][1] == STRONG
        if block.style != Style.HEADING and 1 < len(name := block.text.strip()) < 25
        if _looks(block.rows[0]) == STRONG
    ]
    counts = Counter(name for _, name in bold)
    turns = [(block, name) for block, name in bold if counts[name] > 1 and name[0].isupper()]
    names = len({name for _, name in turns})
    if names > 1 and len(turns) > max(4 * names, sum(len(block.rows) for block in blocks) / 10):
        for block, _ in turns:
            block.style = Style.SPEAKER


def _styled_name(row: Row) -> str:
    """An opening in other type that may name a speaker, as "Lady." does."""
    text, kind = row[row[0][0].isspace()]
    return text.strip() if kind and _NAME.fullmatch(text) and text.strip()[0].isupper() else ""


def _mark_titles(blocks: list[Block]) -> None:
    """A paragraph of a few rows in larger type than its neighbours, though no style says so."""
    written = [block for block in blocks if block.size]
    for above, block, below in zip([Block(), *written], written, written[1:], strict=False):
        if 1 < len(block.rows) < 4 and block.size > 1.25 * max(above.size, below.size):
            block.style = Style.HEADING


def write(blocks: list[Block], draft: Draft) -> None:
    _mark_titles(blocks)
    _mark_speakers(blocks)
    names = Counter(_styled_name(row) for block in blocks for row in block.rows if len(row) > 1)
    # Where each verse is a paragraph, stanzas may differ only by the space between them.
    usual = Counter(b.space for a, b in pairwise(blocks) if len(a.rows) == len(b.rows) == 1)
    close = usual.most_common(1)[0][0] + 2 if usual else 0
    opening: Row = []
    before, gap, blank = Break.NONE, False, True
    for block in blocks:
        before = max(before, block.before)
        gap |= block.apart or block.space > close or len(block.rows) > 1
        if block.runs_on:
            opening += [(text.strip(), STRONG) for row in block.rows for text, _ in row]
            continue
        style, indent, numbers = block.style, block.indent, block.numbers
        for index, row in enumerate(block.rows):
            if opening:
                row, opening = [*opening, *row], []
            if len(row) == 1:
                (text, looks), name = row[0], ""
            else:
                text, looks = "".join([text for text, _ in row]), _looks(row)
                name = _styled_name(row) if row else ""
            if not text or text.isspace():
                draft.add("")
                blank = True
                continue
            if gap and not blank:
                draft.add("")
            draft.add(
                text,
                style,
                before=before,
                looks=_LOOKS[block.looks | looks],
                indent=indent,
                number=numbers.get(index, "") if numbers else "",
                name=name if name and names[name] > 1 else "",
            )
            before, gap, blank = _NO_BREAK, False, False
        gap = len(block.rows) > 1


def _looks(row: Row) -> int:
    if not any(kind for _, kind in row):
        return PLAIN
    lettered = [span for span in row if _LETTER.search(span[0])] or [("", PLAIN)]
    (text, first), least = lettered[0], min(kind for _, kind in lettered)
    alone = first == STRONG and len(lettered) > 1 and len(_LETTER.findall(text)) == 1
    return least | Look.SET_OFF.value * (alone and lettered[1][1] != STRONG)
