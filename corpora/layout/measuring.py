"""Splits a text into lines and notes the shape of each, mostly from its first and last bytes."""

from typing import Any

from acrostica.compiled import inlined, subroutine
from corpora.layout.asides import after_note, is_page_mark, note_end, sort_of_note
from corpora.layout.characters import (
    ACCENT,
    CASELESS,
    DIGIT,
    LETTERS,
    LOWER,
    OTHER,
    PAUSE,
    SIGNS,
    SPACE,
    SQUARE_OPEN,
    STAR,
    STOP,
    TAB,
    UPPER,
    Bytes,
    Lines,
    byte,
    skip,
    sort_at,
    sort_before,
    wide,
)
from corpora.layout.edges import (
    after_greek_letter,
    ends_in_subletter,
    is_scanned_o,
    trim_end,
    trim_start,
)
from corpora.layout.hints import Look, Style
from corpora.layout.margins import GONE
from corpora.layout.rows import MARGIN
from corpora.layout.shapes import (
    BODY,
    CAPITAL_WORD,
    CAPITALS,
    CERTAIN,
    EDGE,
    HYPHEN,
    IN_NUMBERS,
    NUMERAL,
    SET_OFF,
    SPACED,
    TURNED,
    role_of,
)
from corpora.layout.turnovers import is_turned
from corpora.work import Break

_SOF_PASUQ, _SOF_PASUQ_NEXT = "׃".encode()


@subroutine
def _ends_biblical_verse(text: Bytes, end: int) -> bool:
    """A sof pasuq closes a verse, however long. A paragraph sign may follow it."""
    found = False
    for at in range(max(end - 8, 0), end - 1):
        found |= byte(text, at) == _SOF_PASUQ and byte(text, at + 1) == _SOF_PASUQ_NEXT
    return found


@inlined
def _ends_in_capitals(text: Bytes, line: Any) -> bool:
    """Whether all but its first word is in capitals, as in "Lines ON A LATE EVENT"."""
    at, capitals = wide(line.end), 0
    while at > line.letter:
        sort, at = sort_before(text, at)
        if sort == LOWER:
            break
        capitals += sort == UPPER
    return capitals >= 10 and skip(text, wide(line.letter), at, LETTERS) >= at


@inlined
def _reset(line: Any, at: int, role: int) -> None:
    line.first = line.last = line.start = line.end = line.letter = at
    line.width = line.word = line.name_end = line.figure = line.indent = line.traits = 0
    line.kind = line.before = line.case = line.opening = line.style = line.looks = 0
    line.role, line.gap, line.ending = role, 9, STOP


@inlined
def _note_capitals(text: Bytes, line: Any, after: int) -> None:
    """`after` is where the line's first letter, a capital, ends."""
    second, following = sort_at(text, after)
    if second != LOWER:
        line.traits |= SPACED if second < ACCENT else CAPITAL_WORD
        capitals = 1
        while second != LOWER and second != CASELESS and following <= line.end:
            capitals += second == UPPER
            second, following = sort_at(text, following)
        if following > line.end and capitals > 1:
            line.traits |= CAPITALS
    if not line.traits & CAPITALS and _ends_in_capitals(text, line):
        line.traits |= CAPITALS


@inlined
def _take_hint(line: Any, hint: Any) -> None:
    line.style, line.looks = hint.style, hint.looks
    line.name_end = line.first + hint.name if hint.name else 0
    line.traits = SET_OFF if hint.looks & Look.SET_OFF.value else 0
    line.role = role_of(line)


@subroutine
def measure(text: Bytes, rows: Any, hints: Any, lines: Lines, tally: Any) -> int:
    """Fill in the lines that have letters, and numbers that stand alone. Return their end."""
    for index in range(MARGIN):
        _reset(lines[index], 0, EDGE)
    count, gap, before, resume, end = MARGIN, 9, 0, 0, MARGIN - 1
    turn_indent = turn_row = -1
    for row in range(len(rows)):
        at, end, width = end + 1, wide(rows[row, 0]), wide(rows[row, 1])
        last, indent, hinted = end, 0, row < len(hints)
        if hinted:
            stated, indent = wide(hints[row].before), wide(hints[row].indent)
            gap = max(gap, min(stated, 2))
            if stated > Break.STANZA or hints[row].looks & CERTAIN:
                before = max(before, stated)
            if hints[row].style == Style.OMITTED:
                tally[IN_NUMBERS] += end - at
                continue
        if row < resume or width == GONE:
            continue
        sort, after = sort_at(text, at)
        while sort == SPACE and at < last:
            indent += 4 if byte(text, at) == TAB else 1
            at, width = after, width - 1
            sort, after = sort_at(text, at)
        if at >= last:
            gap += 1
            continue
        ending, back = sort_before(text, last)
        while ending == SPACE:
            last, width = back, width - 1
            ending, back = sort_before(text, last)

        line, above = lines[count], lines[count - 1]
        _reset(line, at, BODY)
        line.last = line.end = last
        line.number, line.width, line.indent = row + 1, width, min(indent, 999)
        line.opening, line.gap, line.before = sort, min(gap, 9), before
        if hinted:
            _take_hint(line, hints[row])
        kept = line.role != BODY or line.looks & CERTAIN != 0
        if sort < CASELESS:
            trim_start(text, line)
            if line.letter >= last:
                line.start = line.letter = at
                if kept:
                    pass
                elif byte(text, at) == SQUARE_OPEN and sort_at(text, at + 1)[0] >= LOWER:  # [Pg 12]
                    resume = after_note(rows, row, gap)
                elif gap and skip(text, at, last, SIGNS) < last:
                    line.role, kept = NUMERAL, True
                elif width > 1 or byte(text, at) == STAR or sort in (DIGIT, OTHER):
                    mark = Break.STANZA if skip(text, at, last, SIGNS) < last else Break.POEM
                    before = max(before, (Break.LACUNA if sort == STOP else mark).value)
                if kept:
                    count, gap, before = count + 1, 0, 0
                else:
                    tally[IN_NUMBERS] += last - at
                continue
            sort, after = sort_at(text, wide(line.letter))
            if line.opening == DIGIT and is_scanned_o(text, wide(line.start), last):
                sort, after, line.letter = UPPER, wide(line.start + 1), line.start
        elif after > at + 1 and after_greek_letter(text, at, last) > at:
            line.start = line.letter = after_greek_letter(text, at, last)
            sort, after = sort_at(text, wide(line.letter))
        line.case = sort
        if byte(text, line.start) == SQUARE_OPEN and not kept:
            note = note_end(text, rows, row, line)
            if note >= 0:
                tally[sort_of_note(text, line)] += rows[note, 0] - at
                resume = after_note(rows, note, gap)
                continue
        line.ending = min(ending, CASELESS)
        if width < 16 and not kept and is_page_mark(text, line, above):
            tally[IN_NUMBERS] += last - at
            resume = after_note(rows, row, gap)
            continue
        if ((ending < CASELESS) & (ending != STOP) & (ending != PAUSE)) or (
            ending == LOWER and ends_in_subletter(text, last)
        ):
            trim_end(text, line)
        if sort == CASELESS and _ends_biblical_verse(text, last):
            line.width, line.ending = min(line.width, 40), STOP
        if sort == UPPER:
            _note_capitals(text, line, after)

        if (indent == 0 and above.indent == 1) or (
            sort == LOWER
            and above.case == UPPER
            and (indent > above.indent or above.traits & HYPHEN)
        ):
            next_row = (turn_row if above.traits & TURNED else above.number) == row
            close = next_row and not (before or gap or kept) and above.end == above.last
            free = above.role == BODY and line.style == above.style and line.style <= Style.VERSE
            if close and free and is_turned(text, rows, lines, count, turn_indent):
                above.last, above.end, above.ending = line.last, line.end, line.ending
                above.traits = above.traits & ~HYPHEN | TURNED
                turn_indent, turn_row = indent, row + 1
                continue
        count, gap, before = count + 1, 0, 0
    for index in range(count, count + MARGIN):
        _reset(lines[index], 0, EDGE)
    return count + MARGIN
