"""Steps over the numbers, marks and signs at either end of a line."""

from typing import Any

from acrostica.compiled import inlined, subroutine
from corpora.layout.characters import (
    ACCENT,
    BAR,
    BLANK,
    CASELESS,
    CURLY_CLOSE,
    CURLY_OPEN,
    DASH,
    DIGIT,
    DIGITS,
    LOWER,
    MINUS,
    NAME_POINTS,
    NON_LETTERS,
    OTHER,
    PAUSE,
    POINT,
    QUOTE,
    ROUND_CLOSE,
    ROUND_OPEN,
    SPACE,
    SPACES,
    SQUARE_CLOSE,
    SQUARE_OPEN,
    STOP,
    TAB,
    UNDERSCORE,
    UPPER,
    ZERO,
    Bytes,
    byte,
    skip,
    sort_at,
    sort_before,
    wide,
)
from corpora.layout.shapes import (
    HEADING,
    HYPHEN,
    LOOSE_END,
    LOOSE_START,
    SPACED,
)
from corpora.layout.words import NOTE, meaning_of, read_word
from corpora.text.utf8 import point_at

_NUMBER_ENDS, _HEADING_SIGNS = tuple(b").:"), tuple(b"#=")
_SUBLETTERS = tuple(b"abcef")  # "2d" is an ordinal
_BETWEEN_NUMBERS = tuple(b"-,")
_AFTER_O = tuple(b" ,!")
_FIRST_GREEK, _LAST_GREEK, _LAST_LATIN = ord("Α"), ord("ω"), ord("Z")


@inlined
def _is_capital_next(text: Bytes, at: int) -> bool:
    """Whether a tab or a space and a capital begin at `at`."""
    return byte(text, at) == TAB or (byte(text, at) == BLANK and sort_at(text, at + 1)[0] == UPPER)


@inlined
def _closer(opener: int) -> int:
    return (
        ROUND_CLOSE
        if opener == ROUND_OPEN
        else CURLY_CLOSE
        if opener == CURLY_OPEN
        else SQUARE_CLOSE
    )


@subroutine
def _mark_end(text: Bytes, at: int, end: int) -> int:
    """The end of a bracketed note mark or page number ([12], {3}, [P. 58]), else `at`."""
    letters, digits = 0, 0
    if byte(text, at) in (SQUARE_OPEN, CURLY_OPEN):
        for inside in range(at + 1, min(at + 13, end)):
            b = byte(text, inside)
            if b == _closer(byte(text, at)):
                return inside + 1 if digits and letters <= 4 else at
            digits += ord("0") <= b <= ord("9")
            letters += b >= ord("A")
    return at


@subroutine
def bracket_end(text: Bytes, at: int, end: int) -> int:
    """Where the text goes on after the brackets that open at `at`. If it does not, `at`."""
    for inside in range(at + 1, end):
        if byte(text, inside) == _closer(byte(text, at)):
            after = skip(text, inside + 1, end, SPACES | 1 << STOP | 1 << PAUSE)
            return after if skip(text, after, end, NON_LETTERS) < end else at
    return at


@inlined
def is_note(text: Bytes, at: int) -> bool:
    """Whether the bracket at `at` opens a note, a picture or a stage direction."""
    if byte(text, at + 1) == UNDERSCORE:
        return True
    return sort_at(text, at + 1)[0] == UPPER and meaning_of(read_word(text, at + 1)[0]) == NOTE


@inlined
def _is_lettered_mark(text: Bytes, at: int) -> bool:
    """The [A] of "[A]Low in", but not that of "[A]nd" or "[A]ND"."""
    word = at + 3 + (byte(text, at + 3) == BLANK) if byte(text, at + 2) == SQUARE_CLOSE else 0
    sort, after = sort_at(text, word)
    return sort == UPPER and sort_at(text, after)[0] == LOWER


@inlined
def is_scanned_o(text: Bytes, at: int, end: int) -> bool:
    """Whether a 0 is the O of "0 let me" or "0ver", and not the first of the lines' numbers."""
    if byte(text, at) != ZERO or sort_at(text, end + 1)[0] == DIGIT and byte(text, end + 1) != ZERO:
        return False
    if byte(text, at + 1) not in _AFTER_O and sort_at(text, at + 1)[0] != LOWER:
        return False
    return skip(text, at + 1, end, NON_LETTERS) <= min(at + 3, end - 1)


@subroutine
def trim_start(text: Bytes, line: Any) -> None:
    """Step over the numbers, marks and signs before the first letter."""
    at, end = wide(line.first), wide(line.last)
    while at < end:
        b = byte(text, at)
        if is_scanned_o(text, at, end):
            break
        after = at + 1 if b == BAR else _mark_end(text, at, end)
        if after == at and b == SQUARE_OPEN and (is_note(text, at) or _is_lettered_mark(text, at)):
            after = bracket_end(text, at, end)
        digits = at + (b == ROUND_OPEN)
        if after == at and sort_at(text, digits)[0] == DIGIT:
            after = skip(text, digits, end, DIGITS)
            while byte(text, after) in NAME_POINTS and sort_at(text, after + 1)[0] == DIGIT:  # 1.2
                after = skip(text, after + 1, end, DIGITS)
            if byte(text, after) in _SUBLETTERS:  # 12a, 3b.
                closed = after + 1 + (byte(text, after + 1) in _NUMBER_ENDS)
                after += (
                    closed >= end
                    or _is_capital_next(text, closed)
                    or byte(text, closed + 1) == BLANK
                )
            if byte(text, after) in _NUMBER_ENDS:
                after += 1 + (byte(text, after + 1) == ROUND_CLOSE)
            elif sort_at(text, after)[0] not in (SPACE, UPPER):
                break
            elif byte(text, after) == BLANK and sort_at(text, after + 1)[0] == LOWER:
                line.traits |= LOOSE_START
        if after == at:
            break
        at = skip(text, after, end, SPACES)
    line.width -= at - line.first
    line.start = at
    line.opening = sort_at(text, at)[0]
    line.letter = skip(text, at, end, NON_LETTERS)
    if byte(text, line.first) in _HEADING_SIGNS and at == line.first and line.width < 100:
        line.role = HEADING


@subroutine
def begin_at(text: Bytes, line: Any, at: int) -> None:
    """Take off what stands before `at`, unless no letter would be left."""
    start = skip(text, at, wide(line.end), SPACES)
    letter = skip(text, start, wide(line.end), NON_LETTERS)
    if letter < line.end:
        line.width = line.width * wide(line.end - start) // (line.end - line.start)
        line.start, line.letter, line.traits = start, letter, line.traits & ~(SPACED | LOOSE_START)
        line.opening, line.case = sort_at(text, start)[0], sort_at(text, letter)[0]


@inlined
def ends_in_subletter(text: Bytes, end: int) -> bool:
    """As "142a" does."""
    return ZERO <= byte(text, end - 2) <= ZERO + 9 and byte(text, end - 1) in _SUBLETTERS


@subroutine
def _compound_start(text: Bytes, end: int) -> int:
    """Where "142a", "159-160" or "23a,22b" begins, if it stands well apart; else `end`."""
    at = end
    while at > end - 12 and (
        ZERO <= byte(text, at - 1) <= ZERO + 9
        or ends_in_subletter(text, at)
        or byte(text, at - 1) in _BETWEEN_NUMBERS
    ):
        at -= 1
    sort, space = sort_before(text, at)
    apart = sort == SPACE and (byte(text, space) == TAB or sort_before(text, space)[0] == SPACE)
    return at if apart and sort_at(text, at)[0] == DIGIT else end


@subroutine
def trim_end(text: Bytes, line: Any) -> None:
    """Step back over line numbers, note marks and quotes to the punctuation."""
    end = wide(line.last)
    while end > line.letter:
        at = end
        if sort_before(text, at)[0] == DIGIT or ends_in_subletter(text, at):
            compound = _compound_start(text, end)
            at -= compound < end and ends_in_subletter(text, at)
            figure, unit = 0, 1
            while sort_before(text, at)[0] == DIGIT and unit < 1_000_000:
                at -= 1
                figure, unit = figure + unit * (byte(text, at) - ZERO), unit * 10
            if at == end:
                break
            line.figure, at = max(figure, 1), min(at, compound)
            sort, space = sort_before(text, at)
            if sort != SPACE or (
                byte(text, space) == BLANK and sort_before(text, space)[0] != SPACE
            ):
                line.traits |= LOOSE_END
        elif byte(text, end - 1) in (SQUARE_CLOSE, CURLY_CLOSE):
            for opening in range(end - 3, max(end - 14, line.letter), -1):
                if _mark_end(text, opening, end) == end:
                    at = opening
            # The [a] of "dream.[a]" is a note's mark, but that of "ros[a]" is supplied.
            if byte(text, end - 3) == SQUARE_OPEN and sort_at(text, end - 2)[0] >= LOWER:
                at = end - 3 if sort_before(text, end - 3)[0] in (STOP, PAUSE, QUOTE) else at
        if at == end:
            break
        end = at
        while sort_before(text, end)[0] == SPACE:
            end = sort_before(text, end)[1]
    line.end = end
    line.width = max(line.width - (line.last - end), min(line.width, (end - line.start) // 2))
    sort, at = sort_before(text, end)
    if sort == DASH and sort_before(text, at)[0] == LOWER and byte(text, at) == MINUS:
        line.traits |= HYPHEN
    while sort in (QUOTE, SPACE, OTHER, ACCENT) and at > line.letter:
        sort, at = sort_before(text, at)
    line.ending = CASELESS if sort >= ACCENT or sort == DIGIT else sort


@inlined
def after_greek_letter(text: Bytes, at: int, end: int) -> int:
    """Past a Greek letter that is printed before a verse in Latin letters, else `at`."""
    letter, after = point_at(text, at)
    after += byte(text, after) == POINT
    if not _FIRST_GREEK <= letter <= _LAST_GREEK or sort_at(text, after)[0] != SPACE:
        return at
    while byte(text, after) in (BLANK, TAB):
        after += 1
    rest, letter = after, 0
    while rest < end and not _FIRST_GREEK <= letter <= _LAST_GREEK:
        letter, rest = point_at(text, rest)
    latin = rest >= end and byte(text, after) <= _LAST_LATIN
    return after if latin and sort_at(text, after)[0] == UPPER else at
