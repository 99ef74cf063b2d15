"""Knows a verse that was too long for the page, and was turned over to a second row."""

from typing import Any

from acrostica.compiled import inlined, subroutine
from corpora.layout.characters import (
    BLANK,
    CASELESS,
    LOWER,
    NON_LETTERS,
    PAUSE,
    STOP,
    UPPER,
    Bytes,
    Lines,
    byte,
    skip,
    sort_at,
    wide,
)
from corpora.layout.hints import Style
from corpora.layout.shapes import (
    BODY,
    HYPHEN,
    TURNED,
    parted,
)


@inlined
def _case_of_row(text: Bytes, rows: Any, row: int) -> int:
    """The sort of a row's first letter. One that has none might as well have a capital."""
    if row >= len(rows):
        return UPPER
    at = skip(text, wide(rows[row - 1, 0]) + 1, wide(rows[row, 0]), NON_LETTERS)
    return sort_at(text, at)[0] if at < rows[row, 0] else UPPER


@inlined
def _is_wrapped_markup(text: Bytes, rows: Any, lines: Lines, index: int) -> bool:
    """Text taken from HTML keeps a space for each <br>, and none where only the source wrapped."""
    line, above = lines[index], lines[index - 1]
    if line.style != Style.OPEN or line.number >= len(rows) or lines[index - 2].indent != 1:
        return False
    below = wide(rows[line.number - 1, 0]) + 1
    inset = byte(text, below) == BLANK and byte(text, below + 1) > BLANK
    return (
        inset and above.ending != PAUSE and above.width >= 35 and 5 * line.width < 3 * above.width
    )


@subroutine
def is_turned(text: Bytes, rows: Any, lines: Lines, index: int, turn_indent: int) -> bool:
    """Whether a row is the end of a verse that was too long for the page."""
    line, above = lines[index], lines[index - 1]
    inset = line.indent - above.indent
    if line.width >= 100:
        return False
    if inset == -1 and _is_wrapped_markup(text, rows, lines, index):
        return True
    if line.case != LOWER or above.case != UPPER:
        return False
    if inset >= 2 and above.width + above.indent >= 58 and above.width < 100:
        short = 5 * line.width < 3 * above.width and not above.traits & TURNED
        # A short remnant shows what indent this printer gives to turned lines.
        if short or (line.indent == turn_indent and inset >= 4):
            return True
    divided = above.traits & HYPHEN and 3 * line.width < above.width and line.ending != CASELESS
    if not (divided or (inset >= 2 and above.ending != STOP and above.width < 100)):
        return False
    # Otherwise it must be the exception among verses that begin with capitals.
    for near in range(max(index - 8, 0), index):
        if lines[near].case == LOWER:
            return False
    if _case_of_row(text, rows, wide(line.number)) != UPPER:
        return False
    earlier = lines[index - 2]
    behind = earlier.role == BODY and not (parted(above) or earlier.traits & TURNED)
    behind = behind and earlier.case == UPPER and earlier.indent < line.indent + divided
    ahead = (
        line.number + 1 < len(rows) and rows[line.number, 1] > 0 and rows[line.number + 1, 1] > 0
    )
    ahead = ahead and _case_of_row(text, rows, line.number + 1) == UPPER
    return bool(behind or ahead or (inset >= 2 and line.indent == turn_indent))
