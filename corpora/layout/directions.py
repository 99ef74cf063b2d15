"""Knows the stage directions that stand in brackets among speeches."""

from typing import Any

from acrostica.compiled import inlined, subroutine
from corpora.layout.characters import (
    BLANK,
    CLOSERS,
    DASH,
    NAME_POINTS,
    NON_LETTERS,
    OPENERS,
    PAUSE,
    POINT,
    ROUND_OPEN,
    SIGNS,
    SPACE,
    SQUARE_OPEN,
    STOP,
    UNDERSCORE,
    UPPER,
    Bytes,
    Lines,
    byte,
    skip,
    sort_at,
    wide,
)
from corpora.layout.edges import bracket_end
from corpora.layout.kinds import joined
from corpora.layout.rows import MARGIN
from corpora.layout.shapes import (
    ASIDE,
    BODY,
    parted,
)

_BETWEEN = wide(1 << SPACE | 1 << STOP | 1 << PAUSE)
_AFTER_BRACKET = tuple(b".:_")


@subroutine
def only_directions(text: Bytes, at: int, end: int) -> bool:
    """Whether all that follows stands in one pair of brackets."""
    at = skip(text, at, end, _BETWEEN)
    at += byte(text, at) == UNDERSCORE
    last = end - 1
    while byte(text, last) in _AFTER_BRACKET and last > at:
        last -= 1
    closed = byte(text, at) in OPENERS and byte(text, last) in CLOSERS
    # Editors also put brackets around a verse that they doubt.
    pointed = byte(text, last - 1) in (POINT, UNDERSCORE) or last < end - 1 or last - at < 25
    return closed and pointed and bracket_end(text, at, end) == at


@inlined
def after_direction(text: Bytes, at: int, end: int) -> int:
    """After "[Aside]" or "(aside)", unless the sentence runs on from within the brackets."""
    after = bracket_end(text, at, end)
    capital = sort_at(text, skip(text, after, end, NON_LETTERS))[0] == UPPER
    return after if capital and (byte(text, at) == SQUARE_OPEN or after - at <= 30) else at


@subroutine
def find_directions(text: Bytes, lines: Lines, speaker: int) -> None:
    """In a speech, a whole sentence in brackets between two others is a stage direction."""
    for first in range(speaker + 1, min(speaker + 60, len(lines) - MARGIN)):
        line, above = lines[first], lines[first - 1]
        if line.name_end:
            break
        opens = byte(text, line.start) in OPENERS and byte(text, line.start + 1) != BLANK
        if not opens or line.role != BODY:
            continue
        if not (parted(line) or above.role != BODY or above.ending in (STOP, DASH)):
            continue
        # An aside that is spoken is set like any other verse, and is as long.
        flush = joined(above, line) and above.indent == line.indent and above.ending != DASH
        if flush and byte(text, line.start) == ROUND_OPEN and _is_as_long(line, above):
            continue
        for last in range(first, min(first + 5, len(lines) - MARGIN)):
            row = lines[last]
            closer = _first_closer(text, wide(row.start), wide(row.end))
            if closer < row.end:
                whole = skip(text, closer, wide(row.end), SIGNS) == row.end
                pointed = byte(text, closer - 1) == POINT and line.case == UPPER
                brief = closer - line.start < 30 and byte(text, closer + 1) in NAME_POINTS
                if whole and (pointed or brief):
                    for inner in range(first, last + 1):
                        lines[inner].role = ASIDE
            if closer < row.end or parted(lines[last + 1]):
                break


@inlined
def _is_as_long(line: Any, above: Any) -> bool:
    return line.width >= 24 and 3 * above.width <= 4 * line.width <= 6 * above.width


@inlined
def _first_closer(text: Bytes, at: int, end: int) -> int:
    while at < end and byte(text, at) not in CLOSERS:
        at += 1
    return at
