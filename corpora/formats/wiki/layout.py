"""Decides which rows are verse, prose, headings or speakers, and what breaks stand between them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from acrostica.compiled import inlined, kernel
from corpora.formats.wiki import rows as r
from corpora.formats.wiki.rows import END, FLAGS, GAP, JOINT, START, WIDTH
from corpora.work import LINE, Kind, Mark

Text = NDArray[np.uint8]
Table = NDArray[Any]

VERSE, PRINTED, PARAGRAPH, HEADING, SPEAKER = (int(kind) for kind in Kind)
# Further roles that a row can have.
UNDECIDED, CONTINUATION, ORNAMENT, NUMERAL, ASIDE = range(5, 10)
SET_OFF = int(Mark.SET_OFF)

# The most characters in a title, in a line of a book, and in a line marked as verse.
TITLE_WIDTH, LINE_WIDTH, VERSE_WIDTH = 100, 120, 400
MARKED = r.IN_VERSE | r.INDENTED | r.LISTED


def lay_out(scanned: bytes, spaced: bool = True) -> tuple[bytes, bytes, Table]:
    """A work's text, its table of lines, and the document in which each line starts."""
    text, rows = r.cut_rows(np.frombuffer(scanned + b"\n\n\n", np.uint8), spaced)
    roles = np.full(len(rows), UNDECIDED, np.uint8)
    _find_titles(text, rows, roles)
    _find_lines(rows, roles)
    table = np.zeros(2 * len(rows), LINE)
    documents = _fill(text, rows, roles, table)
    return text.tobytes(), table[: len(documents)].tobytes(), documents


@inlined
def _tied(rows: Table, i: int) -> bool:
    """Whether row i follows the one before within a stanza or paragraph."""
    return bool(0 < i < len(rows) and rows[i, JOINT] < r.HARD and rows[i, GAP] == r.NONE)


@inlined
def _wrapped(rows: Table, i: int) -> bool:
    """Whether a browser would run row i on from the one before."""
    if not _tied(rows, i) or rows[i, JOINT] > r.NEWLINE:
        return False
    return not (rows[i, FLAGS] | rows[i - 1, FLAGS]) & (MARKED | r.HEADING)


@inlined
def _is_roman(text: Text, row: Table) -> bool:
    for byte in text[row[START] : row[END]]:  # noqa: SIM110
        if byte not in (73, 86, 88, 76, 67, 46, 40, 41):  # IVXLC.()
            return False
    return True


@kernel
def _find_titles(text: Text, rows: Table, roles: Text) -> None:
    centred_until = lines_centred = 0
    for i in range(len(rows)):
        flags, width = rows[i, FLAGS], rows[i, WIDTH]
        opens, closes = not _tied(rows, i), not _tied(rows, i + 1)
        following = 0 if closes else rows[i + 1, FLAGS]
        if flags & r.CENTRED and i >= centred_until:
            # Epitaphs and shaped poems are centred too, but run to more lines than titles.
            centred_until, lines_centred = i, 0
            while centred_until < len(rows) and rows[centred_until, FLAGS] & r.CENTRED:
                if rows[centred_until, FLAGS] & (r.HAS_LOWER | r.ACCENTED) == r.HAS_LOWER:
                    lines_centred += _tied(rows, centred_until) or _tied(rows, centred_until + 1)
                centred_until += 1

        if flags & r.JOINED and i > 0 and roles[i - 1] in (UNDECIDED, CONTINUATION):
            roles[i] = CONTINUATION
        elif not flags & r.HAS_LETTER:
            if flags & r.HAS_DIGIT and flags & r.HEADING:
                roles[i] = HEADING
            elif not (_wrapped(rows, i) and flags & r.HAS_DIGIT):
                numbers = flags & r.HAS_DIGIT and opens and not flags & (r.CELL | r.ASIDE)
                roles[i] = NUMERAL if numbers else ORNAMENT
        elif flags & r.HEADING:
            roles[i] = HEADING
        elif flags & r.SPEAKER:
            roles[i] = SPEAKER
        elif opens and width <= 9 and _is_roman(text, rows[i]) and (closes or width > 1):
            roles[i] = NUMERAL
        elif width > TITLE_WIDTH:
            continue
        elif flags & r.CENTRED:
            if lines_centred < 4 or (opens and closes):
                roles[i] = HEADING
        elif flags & r.ASIDE and opens and closes:
            roles[i] = ASIDE
        elif not opens or flags & (r.CELL | r.LISTED) or rows[i, END] - rows[i, START] < 3:
            continue
        elif flags & r.ACCENTED and not following & r.ACCENTED:
            if not _wrapped(rows, i + 1) or following & r.CAPITAL:
                roles[i] = HEADING
        elif not flags & r.HAS_LOWER:
            if closes:
                roles[i] = HEADING
            elif following & r.HAS_LOWER and width <= 20 and text[rows[i, END] - 1] in (46, 58):
                roles[i] = SPEAKER


@kernel
def _find_lines(rows: Table, roles: Text) -> None:
    first = 0
    while first < len(rows):
        flags, width, stop = rows[first, FLAGS], rows[first, WIDTH], first + 1
        if roles[first] != UNDECIDED:
            pass
        elif flags & r.IN_VERSE:
            roles[first] = VERSE if width <= VERSE_WIDTH else PARAGRAPH
        elif flags & MARKED:
            kind = VERSE if flags & r.INDENTED else PRINTED
            roles[first] = kind if width <= 1.5 * LINE_WIDTH else PARAGRAPH
        elif (
            rows[first, JOINT] == r.TURN
            and first > 0
            and rows[first - 1, FLAGS] & MARKED
            and not flags & r.CAPITAL
        ):
            roles[first] = CONTINUATION
        else:
            while _wrapped(rows, stop) and roles[stop] in (UNDECIDED, CONTINUATION):
                stop += 1
            _settle_block(rows, roles, first, stop)
        first = stop


@inlined
def _settle_block(rows: Table, roles: Text, first: int, stop: int) -> None:
    """Rows with only newlines between them: bare verse, a scan's printed lines, or a paragraph."""
    count = stop - first
    total = widest = capitals = newlines = 0
    for i in range(first, stop):
        total += rows[i, WIDTH]
        widest = max(widest, rows[i, WIDTH])
        capitals += rows[i, FLAGS] & r.CAPITAL != 0
        newlines += i > first and rows[i, JOINT] == r.NEWLINE
    after_line = _tied(rows, first) and roles[first - 1] == VERSE
    before_line = _tied(rows, stop) and roles[stop] == UNDECIDED
    broken = after_line or before_line or (stop < len(rows) and rows[stop, JOINT] == r.BR)
    capitalised = count > 1 and capitals >= 0.75 * count
    if capitalised and widest <= 80 and (broken or newlines >= 2 or (newlines and widest <= 50)):
        kind = rest = VERSE
    elif rows[first, FLAGS] & r.SCANNED and newlines and widest <= LINE_WIDTH:
        kind = rest = PRINTED
    elif total <= LINE_WIDTH and (broken or rows[first, FLAGS] & r.CELL):
        kind, rest = VERSE if broken else PRINTED, CONTINUATION
    else:
        kind, rest = PARAGRAPH, CONTINUATION
    roles[first] = kind
    for i in range(first + 1, stop):
        if roles[i] == UNDECIDED:
            roles[i] = rest


@inlined
def _opens_with_speaker(rows: Table, i: int) -> bool:
    """One styled word with a full stop may be emphasis; several close together are a dialogue."""
    if not rows[i, r.NAME_END]:
        return False
    return bool(np.count_nonzero(rows[max(0, i - 30) : i + 30, r.NAME_END]) >= 3)


@kernel
def _fill(text: Text, rows: Table, roles: Text, table: Table) -> Table:
    documents = np.empty(len(table), np.int32)
    count = number = 0
    gap, last = r.NONE, HEADING
    for i in range(len(rows)):
        row, role = rows[i], int(roles[i])
        start, flags = row[START], row[FLAGS]
        gap = max(gap, row[GAP])
        if role == CONTINUATION and count and table[count - 1].end == start - 1:
            text[start - 1] = 32
            table[count - 1].end, gap = row[END], r.NONE
            continue
        if role == ORNAMENT:
            if text[start] == 42 or text[start] == 0xE2 and text[start + 2] == 0x82:  # * ⁂
                gap = max(gap, r.POEM)
            elif text[start] == 46 and row[WIDTH] > 4 and flags & MARKED:
                gap = r.LACUNA
            continue

        kind = HEADING if role == NUMERAL else PARAGRAPH if role > SPEAKER else role
        if flags & r.HEADING:
            gap = max(gap, r.SECTION)
        elif role == HEADING or (role == VERSE and last == PARAGRAPH):
            gap = max(gap, r.POEM)
        elif role == NUMERAL or role == PARAGRAPH or (role == PRINTED and last != PRINTED):
            gap = max(gap, r.STANZA)
        if role != ASIDE:
            last = role
        if count and documents[count - 1] != row[r.DOCUMENT]:
            number = 0
        speaks = role == VERSE and _opens_with_speaker(rows, i)
        for part in range(1 + speaks):
            name = speaks and part == 0
            line = table[count]
            line.start, line.end = start, row[r.NAME_END] if name else row[END]
            line.kind, line.before = SPEAKER if name else kind, gap
            # Titles and speakers are not counted, so that numbers agree with the edition's.
            number += line.kind < HEADING
            line.number = number + (line.kind >= HEADING)
            line.marks = SET_OFF if flags & r.SET_OFF else 0
            documents[count] = row[r.DOCUMENT]
            start = line.end + 1
            count += 1
            # The break before a title also stands before the first line under it.
            if line.kind < HEADING:
                gap = r.NONE
    return documents[:count]
