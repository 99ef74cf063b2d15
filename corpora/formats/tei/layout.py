"""From tags to lines: their text, their kind and the breaks between them."""

from typing import Any, NamedTuple

import numpy as np

from acrostica.compiled import inlined, kernel
from corpora.formats.tei.tags import HYPHEN, NINE, SPACE, ZERO, Bytes, Flag, Table
from corpora.formats.tei.vocabulary import GAP, Role, Unit
from corpora.layout.characters import CASELESS, DIGIT, NAME_POINTS, SORTS, wide
from corpora.layout.hints import record
from corpora.text.utf8 import point_at, step_back
from corpora.work import Break, Kind, Mark

# A line or, until they are joined, one speaker's part of a line.
PIECE = record(
    [
        ("start", "i4"),
        ("end", "i4"),
        ("tag", "i4"),  # the row of the tag that its first character follows
        ("label", "i4"),  # the row whose `n` numbers it, or 0
        ("number", "i4"),  # that `n` if it is a plain number, else -1
        ("letters", "i4"),  # 0, 1 for a lone letter, or 2
        ("language", "i8"),
        ("kind", "u1"),
        ("before", "u1"),
        ("marks", "u1"),
        ("name", "u1"),  # the bytes of a highlighted opening that ends in a point or colon
        ("titled", "?"),  # all of it stands in a `title`
        ("continues", "?"),
    ]
)
GAP_BYTES = np.frombuffer(GAP.encode(), np.uint8)
AMPERSAND, HASH, SEMICOLON, COMMA, NEWLINE = b"&#;,\n"
APOSTROPHES = tuple(map(ord, "'’"))
CLOSING = tuple(map(ord, ",.;:!?)]’”…·—-"))
OPENING = tuple(map(ord, "([‘“„¿¡—-"))
HYPHENS = tuple(map(ord, "-¬\xad‐⸗"))
NO_BREAK_LEAD, NO_BREAK_SPACE = "\xa0".encode()
AMP, LT, GT, LESS, GREATER = b"alg<>"  # the first letters of three entities, and two of their signs
LONGEST_NAME = 30
BLANKS = tuple(map(ord, "\u2002\u2003\u2009\u200b\u3000\ufeff"))


class Layout(NamedTuple):
    text: bytes
    lines: Table  # of PIECE
    offsets: Table  # where in the text each tag of ALTERNATIVES or an EMENDATION stood


def lay_out(xml: bytes, tags: Table) -> Layout:
    # What a tag adds to the text, even a gap's sign, is no longer than the tag and its end.
    draft = np.empty(len(xml) + len(tags) + 8, np.uint8)
    pieces, offsets = np.zeros(len(tags), PIECE), np.full(len(tags), -1, np.int32)
    pieces = pieces[: _cut(np.frombuffer(xml, np.uint8), tags, draft, pieces, offsets)]
    if not len(pieces):
        return Layout(b"", pieces, offsets)
    text, lines = np.empty(pieces[-1]["end"] + 1, np.uint8), np.zeros(len(pieces), PIECE)
    moved = np.full(len(pieces), -1, np.int32)
    size, count = _join(draft, pieces, tags, text, lines, moved)
    marked = np.flatnonzero(offsets >= 0)
    home = np.searchsorted(pieces["start"], offsets[marked], "right").clip(1) - 1
    shifted = np.minimum(offsets[marked], pieces["end"][home]) - pieces["start"][home]
    offsets[marked] = np.where(moved[home] < 0, -1, moved[home] + shifted.clip(0))
    return Layout(text[:size].tobytes(), lines[:count], offsets)


@inlined
def _character(text: Bytes, at: int) -> tuple[int, int]:
    """The code point at `at`, and its size."""
    code, after = point_at(text, wide(at))
    return code, after - at


@inlined
def _last_character(text: Bytes, end: int) -> tuple[int, int]:
    return _character(text, step_back(text, wide(end)))


@inlined
def _is_letter(code: int) -> bool:
    """Or a digit."""
    return (SORTS[code] >= CASELESS) | (SORTS[code] == DIGIT)


@inlined
def _number(xml: Bytes, tag: Any) -> int:
    number = 0 if 0 < tag.n_end - tag.n_start < 7 else -1
    for digit in xml[tag.n_start : tag.n_end]:
        if number < 0 or not ZERO <= digit <= NINE:
            return -1
        number = number * 10 + wide(digit) - ZERO
    return number


@inlined
def _break_at(tag: Any) -> int:
    """The break at either edge of an element."""
    role, unit = tag.role, tag.unit
    if role == Role.DIVISION or role == Role.MILESTONE:
        if unit == Unit.POEM:
            return Break.POEM.value
        if unit == Unit.STANZA or (unit == Unit.PASSAGE and role == Role.DIVISION):
            return Break.STANZA.value
        if unit == Unit.SECTION:
            return Break.SECTION.value
        if role == Role.DIVISION and unit not in (
            Unit.WRAPPER.value,
            Unit.LINE.value,
            Unit.PAGE.value,
        ):
            return Break.SECTION.value
    elif role == Role.LINE_GROUP:
        return Break.POEM.value if unit == Unit.POEM else Break.STANZA.value
    elif role == Role.SPEECH or (Role.PARAGRAPH <= role <= Role.ENTRY and tag.breaks):
        return Break.STANZA.value
    return Break.NONE.value


@inlined
def _copy(xml: Bytes, at: int, end: int, text: Bytes, size: int) -> tuple[int, bool]:
    """Append with white space collapsed. Returns the new size and whether a space is owed."""
    blank = False
    while at < end:
        byte = xml[at]
        at += 1
        if byte == AMPERSAND:
            name = xml[at]  # amp, lt, gt or #13
            byte = (
                AMPERSAND
                if name == AMP
                else LESS
                if name == LT
                else GREATER
                if name == GT
                else SPACE
            )
            while xml[at - 1] != SEMICOLON:
                at += 1
        elif byte == NO_BREAK_LEAD and xml[at] == NO_BREAK_SPACE:
            byte, at = SPACE, at + 1
        # Without a branch, which would be mispredicted at every word.
        text[size] = max(byte, SPACE)
        size += (byte > SPACE) | (not blank)
        blank = byte <= SPACE
    return size - blank, blank


@inlined
def _resumes(tags: Table, row: int, piece: Any, text: Bytes) -> bool:
    """Whether a paragraph is the rest of the last, which a page or a stage direction cut short."""
    tag = tags[row]
    if piece.kind != Kind.PARAGRAPH or tag.kind != Kind.PARAGRAPH or tag.breaks:
        return False
    if tag.traits & Flag.CONTINUES.value:
        return True
    last = _last_character(text, piece.end)[0]
    directed = tag.traits & Flag.SPOKEN.value and tags[row - 1].role == Role.ASIDE
    same_speech = tags[tags[tags[piece.tag].block].opener - 1].block == tags[row - 1].block
    return directed and same_speech and (_is_letter(last) or last == COMMA)


@kernel
def _cut(xml: Bytes, tags: Table, text: Bytes, pieces: Table, offsets: Table) -> int:
    size = count = label = before = 0
    in_line = space = glued = after_token = continues = unfinished = False
    bare_highlight = -1  # the last one to open before its line had a letter
    for row in range(len(tags)):
        tag = tags[row]
        opener, block, piece = tags[tag.opener], tags[tag.block], pieces[max(count - 1, 0)]
        role, opens, lost = tag.role, tag.opener == row, False
        if role >= Role.DIVISION:
            in_line = False
            if opens and role == Role.LINE_GROUP and tag.traits & Flag.CONTINUES.value:
                before = before if before > Break.STANZA else Break.NONE.value
            elif opens and role == Role.HEAD:
                # A title begins a poem; a stanza's number or a refrain's name does not.
                outer = tags[tags[row - 1].block]
                minor = outer.unit in (Unit.STANZA.value, Unit.PASSAGE.value) or (
                    outer.role == Role.LINE_GROUP and tag.length < 7
                )
                if not (minor or tag.traits & Flag.SPOKEN.value):
                    before = max(before, Break.POEM.value)
            else:
                before = max(before, _break_at(opener))
            paragraph = opens and role == Role.PARAGRAPH
            if paragraph and count and before <= Break.STANZA and _resumes(tags, row, piece, text):
                in_line, space, before = True, True, Break.NONE.value
            if opens and Role.VERSE <= role <= Role.PARAGRAPH and not in_line:
                label = row
            if role == Role.VERSE and opens:
                continues = unfinished or tag.traits & Flag.CONTINUES.value != 0
                unfinished = tag.traits & Flag.UNFINISHED.value != 0
            elif role == Role.VERSE:
                if tag.opener == row - 1 and not opener.length and not continues:
                    before = max(before, Break.LACUNA.value if opener.n_end else Break.STANZA.value)
                label, continues = 0, False
        elif role == Role.ALTERNATIVES or role == Role.EMENDATION:
            offsets[row] = size + (opens and not in_line)
        elif role == Role.HIGHLIGHT:
            if opens and not (in_line and piece.letters):
                bare_highlight = row
            elif in_line and tag.opener <= bare_highlight and piece.letters == 1:
                piece.marks |= Mark.SET_OFF.value
            elif in_line and tag.opener <= bare_highlight and size - piece.start < LONGEST_NAME:
                after = tag.end > tag.start and xml[tag.start] in NAME_POINTS
                if after or text[size - 1] in NAME_POINTS:
                    piece.name = size - piece.start + after
        elif not opens:
            if role == Role.WORD or role == Role.PUNCTUATION:
                after_token = True
                glued |= opener.traits & Flag.JOIN_RIGHT.value != 0
                if role == Role.PUNCTUATION and in_line:
                    glued |= _last_character(text, size)[0] in OPENING
        elif role == Role.WORD or role == Role.PUNCTUATION:
            if tag.traits & (Flag.JOIN_LEFT.value | Flag.CONTINUES.value) or (
                role == Role.PUNCTUATION and _character(xml, tag.start)[0] in CLOSING
            ):
                glued = True
            elif after_token and in_line and _last_character(text, size)[0] not in APOSTROPHES:
                space = True
        elif role == Role.ASIDE or role == Role.SPACE:
            space = True
        elif role == Role.GAP:
            whole = tag.unit in (Unit.LINE.value, Unit.PAGE.value, Unit.STANZA.value)
            between = not in_line and block.role < Role.VERSE and not block.length
            lost = not (whole or between) or (block.role == Role.VERSE and not in_line)
            if not lost:
                before = Break.LACUNA.value
        elif role == Role.MILESTONE:
            if not in_line or block.breaks:
                before = max(before, _break_at(tag))
        elif role == Role.LINE_BREAK or role == Role.PAGE_BREAK:
            mid_word = tag.traits & Flag.MID_WORD.value != 0
            last, width = _last_character(text, size) if in_line else (0, 0)
            hyphenated = last in HYPHENS and size - width > piece.start
            hyphenated = hyphenated and _is_letter(_last_character(text, size - width)[0])
            lineated = block.breaks and block.role != Role.VERSE and block.role < Role.HEAD
            if role == Role.LINE_BREAK and lineated:
                if mid_word and in_line and not hyphenated:
                    text[size] = HYPHEN
                    piece.end = size = size + 1
                # An empty line, or a break between paragraphs, is a gap on the page.
                blank_line = tags[row - 1].role == role and not tag.n_end and label == row - 2
                if not in_line and count and (blank_line or piece.kind == Kind.PARAGRAPH):
                    before = max(before, Break.STANZA.value)
                in_line, label = False, row
            elif hyphenated and not lineated:
                piece.end = size = size - width
                glued = True
            elif mid_word:
                glued = True
            elif role == Role.LINE_BREAK:
                space = True

        at = tag.start
        while at < tag.end:
            code, width = _character(xml, at)
            if code == AMPERSAND and xml[at + 1] == HASH:  # a carriage return
                width = len("&#13;")
            elif code > SPACE and code != NO_BREAK_SPACE and (in_line or code not in BLANKS):
                break
            at, space = at + width, True
        if at == tag.end and not lost:
            continue
        if not in_line:
            piece = pieces[count]
            text[size] = NEWLINE
            size, count, in_line = size + 1, count + 1, True
            piece.start, piece.tag, piece.language, piece.number = size, row, tag.language, -1
            piece.kind, piece.before = block.kind, before
            piece.titled = (
                opens and tag.traits & Flag.TITLE.value != 0 and tag.visible + 1 >= block.length
            )
            if block.kind == Kind.PARAGRAPH and block.breaks:
                piece.kind = Kind.PRINTED.value
            if block.kind < Kind.HEADING:
                piece.label, piece.continues = label, continues
                piece.number = _number(xml, tags[label])
                before, label, continues = 0, 0, False
        elif space and not glued:
            text[size] = SPACE
            size += 1
        start, space, glued, after_token = size, False, False, False
        if lost:
            for byte in GAP_BYTES:
                text[size] = byte
                size += 1
            if not piece.letters:
                piece.before, before = Break.LACUNA.value, 0
        else:
            size, space = _copy(xml, at, tag.end, text, size)
        piece.end = size
        known = piece.letters
        while start < size and (piece.letters < 2 or tag.language != piece.language):
            code, width = _character(text, start)
            start += width
            if _is_letter(code):
                if not piece.letters:
                    piece.language = tag.language
                elif tag.language != piece.language:  # a foreign word makes no foreign line
                    piece.language = block.language
                    start = size
                piece.letters = 2 if code <= NINE else min(piece.letters + 1, 2)
        if piece.letters and not known and tag.traits & Flag.DELETED.value:
            piece.marks |= Mark.DELETED.value
    return count


@kernel
def _join(
    draft: Bytes, pieces: Table, tags: Table, text: Bytes, lines: Table, moved: Table
) -> tuple[int, int]:
    """Make one line of the parts that speakers share, and drop stray punctuation."""
    sequel = np.zeros(len(pieces), np.int32)
    absorbed = np.zeros(len(pieces), np.bool_)
    last_verse = -1
    for index in range(len(pieces)):
        piece = pieces[index]
        if piece.kind != Kind.VERSE:
            continue
        if piece.continues and last_verse >= 0 and index - last_verse < 6:
            sequel[last_verse], absorbed[index] = index, True
            # The new speaker is named after the shared line, if he has more to say.
            speaker = pieces[index - 1]
            if speaker.kind == Kind.SPEAKER:
                speaker.before = Break.NONE.value
                more = index + 1 < len(pieces) and pieces[index + 1].kind < Kind.HEADING
                absorbed[index - 1] = not more
        else:
            piece.continues = False
        last_verse = index

    size = count = owed = 0
    last_kind = Kind.HEADING.value
    for index in range(len(pieces)):
        piece = pieces[index]
        tag = tags[piece.tag]
        verse = piece.kind == Kind.VERSE
        if absorbed[index] or not (piece.letters or (verse and piece.label)):
            if piece.before > Break.STANZA or not absorbed[index]:
                owed = max(owed, piece.before)
            continue
        lines[count] = piece
        line = lines[count]
        line.start, line.before = size, max(piece.before, owed) if count else 0
        if piece.kind < Kind.HEADING:
            if last_kind < Kind.HEADING and verse != (last_kind == Kind.VERSE):
                spoken = tag.traits & Flag.SPOKEN.value
                line.before = max(line.before, Break.STANZA.value if spoken else Break.POEM.value)
            owed = 0 if piece.letters else Break.LACUNA.value  # a row of dots or stars
            last_kind = piece.kind
        part = index
        while True:
            moved[part] = size
            label = tags[pieces[part].label]
            if pieces[part].letters and not line.letters:  # the first speaker's words are lost
                line.letters = pieces[part].letters
                if label.n_end > label.n_start:
                    line.label, line.number = pieces[part].label, pieces[part].number
            source = draft[pieces[part].start : pieces[part].end]
            target = text[size:]
            for at in range(len(source)):
                target[at] = source[at]
            size += len(source) + 1
            part = sequel[part]
            text[size - 1] = SPACE if part else NEWLINE
            if not part:
                break
        line.end = size - 1
        count += 1
    return size, count
