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


def lay_out(scanned: bytes, spaced: bool = True) -> tuple[bytes, bytes, list[int]]:
    """A work's text, its table of lines, and the first line of each document that starts in it."""
    text, rows = r.cut_rows(np.frombuffer(scanned + b"\n\n\n", np.uint8), spaced)
    roles = _find_titles(text, rows)
    _find_lines(rows, roles)
    table = bytearray(2 * len(rows) * LINE.itemsize)
    count, firsts = _fill(text, rows, roles, np.frombuffer(table, LINE))
    return text.tobytes(), bytes(table[: count * LINE.itemsize]), firsts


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


@inlined
def _is_stage_direction(text: Text, row: Table) -> bool:
    return bool(row[FLAGS] & r.STYLED and text[row[START]] in (40, 91))  # ( [


@inlined
def _is_subtitle(text: Text, row: Table) -> bool:
    return bool(row[FLAGS] & r.STYLED or (text[row[START]] == 40 and text[row[END] - 1] == 41))


@inlined
def _is_name(text: Text, row: Table) -> bool:
    spaces = 0
    for i in range(row[START], row[END]):
        spaces += text[i] == 32
    return bool(spaces < 2 and row[WIDTH] <= 20 and text[row[END] - 1] in (46, 58))  # . :


@inlined
def _is_inscribed(rows: Table, i: int) -> bool:
    """Whether row i is verse in capitals, like the lines of an inscription."""
    wanted = r.IN_VERSE | r.HAS_LETTER
    return bool(0 <= i < len(rows) and rows[i, FLAGS] & (wanted | r.HAS_LOWER) == wanted)


@inlined
def _is_within_stanza(text: Text, rows: Table, i: int) -> bool:
    """Whether row i is in ordinary type and has verse close above and below, as a refrain has."""
    if not 0 < i < len(rows) - 1 or rows[i, GAP] or rows[i + 1, GAP] or text[rows[i, START]] == 40:
        return False
    plain = rows[i, FLAGS] & (r.HAS_LOWER | r.STYLED) == r.HAS_LOWER
    return bool(plain and rows[i - 1, FLAGS] & rows[i + 1, FLAGS] & r.IN_VERSE)


@inlined
def _survey_centred(rows: Table, i: int) -> tuple[int, int, int]:
    """Where the centred rows end, and how many plain ones are in stanzas or stand singly."""
    tied = single = 0
    while i < len(rows) and rows[i, FLAGS] & r.CENTRED:
        if rows[i, FLAGS] & (r.HAS_LOWER | r.ACCENTED) == r.HAS_LOWER:
            in_stanza = _tied(rows, i) or _tied(rows, i + 1)
            tied += in_stanza
            single += not in_stanza
        i += 1
    return i, tied, single


@kernel
def _find_titles(text: Text, rows: Table) -> Text:
    roles = np.empty(len(rows), np.uint8)
    centred_until = tied = single = 0
    for i in range(len(rows)):
        flags, width = rows[i, FLAGS], rows[i, WIDTH]
        roles[i] = UNDECIDED
        opens, closes = not _tied(rows, i), not _tied(rows, i + 1)
        following = 0 if closes else rows[i + 1, FLAGS]
        if flags & r.CENTRED and i >= centred_until:
            # Epitaphs and shaped poems are centred too, but run to more lines than titles.
            centred_until, tied, single = _survey_centred(rows, i)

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
        elif flags & (r.CENTRED | r.ASIDE) and _is_within_stanza(text, rows, i):
            roles[i] = VERSE
        elif flags & r.CENTRED:
            if single >= 5 and flags & (r.HAS_LOWER | r.ACCENTED) == r.HAS_LOWER:
                roles[i] = VERSE
            elif tied < 3 or (opens and closes):
                roles[i] = HEADING
        elif (flags & r.ASIDE and opens and closes) or _is_stage_direction(text, rows[i]):
            roles[i] = ASIDE
        elif (
            closes
            and (i == 0 or roles[i - 1] in (HEADING, ORNAMENT))
            and _is_subtitle(text, rows[i])
        ):
            roles[i] = HEADING
        elif flags & r.STYLED and not flags & r.ACCENTED and _is_name(text, rows[i]):
            if following & MARKED and not following & r.STYLED:
                roles[i] = SPEAKER
        elif not opens or flags & (r.CELL | r.LISTED) or rows[i, END] - rows[i, START] < 3:
            continue
        elif flags & r.ACCENTED and not following & r.ACCENTED:
            runs_on = _wrapped(rows, i + 1) and not following & r.CAPITAL
            if closes or not (runs_on or text[rows[i, END] - 1] in (44, 59)):  # , ;
                roles[i] = HEADING
        elif not flags & r.HAS_LOWER:
            if closes and not (_is_inscribed(rows, i - 1) or _is_inscribed(rows, i + 1)):
                roles[i] = HEADING
            elif following & r.HAS_LOWER and _is_name(text, rows[i]):
                roles[i] = SPEAKER
    return roles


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
    before_line = (
        _tied(rows, stop) and roles[stop] == UNDECIDED and not rows[stop, FLAGS] & r.LISTED
    )
    broken = after_line or before_line or (stop < len(rows) and rows[stop, JOINT] == r.BR)
    capitalised = count > 1 and capitals >= 0.75 * count
    # A word divided between pages makes one line of two.
    narrow = total <= 0.8 * LINE_WIDTH * count and widest <= 2 * LINE_WIDTH
    if capitalised and widest <= 80 and (broken or newlines >= 2 or (newlines and widest <= 50)):
        kind = rest = VERSE
    elif rows[first, FLAGS] & r.SCANNED and newlines and narrow:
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
    names = 0
    for near in range(max(0, i - 30), min(i + 30, len(rows))):
        names += rows[near, r.NAME_END] > 0
    return names >= 3


@kernel
def _fill(text: Text, rows: Table, roles: Text, table: Table) -> tuple[int, list[int]]:
    firsts = [0]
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
        elif role in (NUMERAL, PARAGRAPH) or (role == PRINTED and last != PRINTED):
            gap = max(gap, r.STANZA)
        if role != ASIDE:
            last = role
        while len(firsts) <= row[r.DOCUMENT]:
            firsts.append(count)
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
            start = line.end + 1
            count += 1
            # The break before a title also stands before the first line under it.
            if line.kind < HEADING:
                gap = r.NONE
    return count, firsts
