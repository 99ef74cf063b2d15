"""An index of the names that the works of a batch mention."""

from typing import Any, NamedTuple

import numpy as np
from numpy import uint8
from numpy import uint64 as u
from numpy.typing import NDArray

from acrostica.compiled import inlined, kernel, subroutine
from corpora.text.utf8 import point_at
from corpora.work import Kind
from detection.ranker.batch import Batch, Page
from detection.ranker.text import NEWLINE, Bytes, Indices, Symbols, int64, read_phrase, read_word
from detection.ranker.trie import FOREIGN

STEM = 4  # the fewest letters by which a name is known
HEADING = 4  # a word of a heading counts as this many mentions
LONGEST = 31  # letters of a name or a quoted heading
ALIKE = ("ijy", "uvw", "ck", "sz")  # a heading need not spell a name as its acrostic does
_SPACE, _EXCLAMATION, _QUESTION, _UNDERSCORE, _A = map(ord, " !?_A")
_APOSTROPHE_END = "’".encode()[-1]
# The first bytes of capitals in UTF-8: Latin with accents, Greek with breathings, the rarer
# Cyrillic; and of Greek and Cyrillic, which put their capitals before a certain second byte.
_ACCENTED, _BREATHED, _RARER, _GREEK, _CYRILLIC = (c.encode()[0] for c in "ÀἈҐΑА")
_FIRST_SMALL = "а".encode()[1]
_SLOTS, _WORDS = 1 << 16, 1 << 14


class Mentions(NamedTuple):
    """Capitalised words, and all the words of headings, titles and speakers."""

    stems: NDArray[np.int64]  # their first letters
    offsets: Indices
    lines: Indices  # -1 in a title
    first: NDArray[np.int64]  # of each work
    weight_before: Indices  # each line
    # A hash table by work and stem: a Bloom filter; a slot's first mention; each one's next.
    present: NDArray[np.int64]
    slots: Indices
    later: Indices
    counts: Indices  # of the mentions that one stands for; 0 until its chain is folded
    spellings: NDArray[np.int64]  # hashes, known once it is
    capitals: Bytes
    alike: Symbols  # for each symbol, the one that stands for it in names


def mentions(batch: Batch) -> Mentions:
    capitals, marks = batch.lexicon.capitals, _may_be_names(batch.text)
    alike = np.arange(batch.lexicon.frequencies.shape[1], dtype=np.uint16)
    for letters in ALIKE:
        group = [symbol for symbol in batch.lexicon.encode(letters) if symbol > FOREIGN]
        alike[group] = group[:1]
    page = batch.page._replace(symbols=alike.take(batch.page.symbols))
    return _mentions(page, capitals, marks, batch.captions, alike)


@inlined
def pushed(stem: int, letter: Any) -> Any:
    """The last STEM letters as one number."""
    return (stem & (1 << 15 * (STEM - 1)) - 1) << 15 | int64(letter)


@inlined
def _key(stem: int, work: int) -> Any:
    mixed = np.multiply(u(stem ^ work << 7), u(0x9E3779B97F4A7C15))  # the ufunc wraps in silence
    return int64(mixed >> u(36))


@inlined
def _bits(key: int) -> int:
    """Of the key's word in the filter."""
    return 1 << (key >> 16 & 31) | 1 << 31 + (key >> 21 & 31)


@kernel
def _mentions(
    page: Page,
    capitals: Bytes,
    marks: NDArray[np.uint64],
    captions: NDArray[np.int64],
    alike: Symbols,
) -> Mentions:
    text, symbols, starts, ends, kinds, first_lines = page
    room = len(text) // 2 + len(starts) + 1
    stems, offsets = np.empty(room, np.int64), np.empty(room, np.int32)
    lines, first = np.empty(room, np.int32), np.zeros(len(first_lines), np.int64)
    weight_before = np.zeros(len(starts) + 1, np.int32)
    word = np.empty(STEM, np.uint16)
    count = 0
    for work in range(len(first_lines) - 1):
        for line in range(first_lines[work] - 1, first_lines[work + 1]):
            title, before = line < first_lines[work], count
            at, end = (captions[work], captions[work + 1])
            if not title:
                at, end = int(starts[line]), int(ends[line])
            every_word = title or kinds[line] >= Kind.HEADING
            if not every_word:
                at += 1  # a line's first word has its capital anyway
            while at < end:
                if not every_word:
                    at = _next_mark(marks, at, end)
                    if at >= end:
                        break
                    if not capitals[np.int64(text[at]) << 8 | text[at + 1]]:
                        at += 1
                        continue
                length, after = read_word(text, symbols, at, word)
                known = length == STEM
                if every_word and 0 < length < STEM:
                    known = read_phrase(text, symbols, at, word)[0] == STEM
                if known and (every_word or _within_sentence(text, at)):
                    stems[count], offsets[count] = 0, at
                    for letter in word:
                        stems[count] = pushed(stems[count], letter)
                    lines[count] = -1 if title else line
                    count += 1
                at = after if length else point_at(text, at)[1]
            if not title:
                weight = HEADING if kinds[line] == Kind.HEADING else 1
                weight_before[line + 1] = weight_before[line] + weight * (count - before)
        first[work + 1] = count
    present, later = np.zeros(_WORDS, np.int64), np.empty(count, np.int32)
    slots = np.full(_SLOTS, -1, np.int32)
    for work in range(len(first) - 2, -1, -1):
        for mention in range(first[work + 1] - 1, first[work] - 1, -1):
            key = _key(stems[mention], work)
            present[key % _WORDS] |= _bits(key)
            later[mention], slots[key % _SLOTS] = slots[key % _SLOTS], mention
    return Mentions(
        stems[:count],
        offsets[:count],
        lines[:count],
        first,
        weight_before,
        present,
        slots,
        later,
        np.zeros(count, np.int32),
        np.empty(count, np.int64),
        capitals,
        alike,
    )


def _may_be_names(text: Bytes) -> NDArray[np.uint64]:
    """A bit for each byte."""
    marks = np.empty((len(text) // 64 + 2) * 64, np.bool_)
    marks[0] = marks[len(text) - STEM :] = False
    _sieve(text, marks[1:])
    return np.packbits(marks, bitorder="little").view("<u8")


@kernel
def _sieve(text: Bytes, marks: NDArray[np.bool_]) -> None:
    """Roughly, a capital and three more letters. With no branches it vectorises."""
    here, second, third, fourth = text[1:], text[2:], text[3:], text[4:]
    for at in range(len(fourth)):
        lead = here[at]
        latin = _among(lead, _A, 26) | _among(lead, _ACCENTED, 3) | (lead == _BREATHED)
        other = ((lead == _GREEK) | (lead == _CYRILLIC)) & (second[at] < _FIRST_SMALL)
        long = (second[at] >= _A) & (third[at] >= _A) & (fourth[at] >= _A)
        marks[at] = (latin | other | _among(lead, _RARER, 4)) & long & (text[at] != NEWLINE)


@inlined
def _among(byte: int, first: int, count: int) -> Any:
    return (byte >= uint8(first)) & (byte < uint8(first + count))


@inlined
def _next_mark(marks: NDArray[np.uint64], at: int, end: int) -> int:
    """The first marked byte from `at` on, or some byte not before `end`."""
    while at < end:
        low, shift = np.uint64(at >> 6), np.uint64(at & 63)
        above = marks[low + np.uint64(1)] << np.uint64(1) << (np.uint64(63) - shift)
        ahead = marks[low] >> shift | above
        if ahead:  # the exponent of its lowest bit, as a float, is that bit's place
            lowest = ahead & ~(ahead - np.uint64(1))
            return at + (np.float64(lowest).view(np.int64) >> 52) - 1023  # type: ignore[return-value]
        at += 64
    return at


@inlined
def _within_sentence(text: Bytes, at: int) -> bool:
    if text[at - 1] == _SPACE:  # a full stop may be that of "Mr."
        return text[at - 2] != _EXCLAMATION and text[at - 2] != _QUESTION
    return text[at - 1] < _A or text[at - 1] == _UNDERSCORE or text[at - 1] == _APOSTROPHE_END


@inlined
def first_with(found: Mentions, stem: int, work: int) -> int:
    """The head of a chain that has any mentions of this stem in the work, among others; or -1."""
    key = _key(stem, work)
    return -1 if _bits(key) & ~found.present[u(key % _WORDS)] else int64(found.slots[key % _SLOTS])


@subroutine
def fold(page: Page, found: Mentions, head: int, word: Symbols) -> None:
    """Leave in a chain only the first of the mentions that a work spells alike, with their number.

    Few chains are ever followed, so this is put off until then.
    """
    before, mention, own, stop = -1, head, head, 0
    while mention >= 0:
        if mention >= stop:  # another work begins
            own, stop = mention, found.first[np.searchsorted(found.first, mention, "right")]
        size, mark = spell(page, found, mention, word)
        for letter in word[:size]:
            mark = (mark * 0x3B9ACA07 + int64(letter)) % 0xFFFFFFFB
        found.spellings[mention], same = mark + (1 << 32) * (found.lines[mention] < 0), own
        while found.spellings[same] != found.spellings[mention]:
            same = int64(found.later[same])
        found.counts[same] += 1
        if same == mention:
            before = mention
        else:
            found.later[before] = found.later[mention]
        mention = int64(found.later[mention])


@inlined
def spell(page: Page, found: Mentions, mention: int, word: Symbols) -> tuple[int, int]:
    """As `read_phrase`. Outside a title or heading, a name has only words with capitals."""
    text, capitals, size, ends = page.text, found.capitals, 0, 0
    at, line = int64(found.offsets[mention]), found.lines[mention]
    if line < 0 or page.kinds[line] >= Kind.HEADING:
        return read_phrase(text, page.symbols, at, word)
    while True:
        length, at = read_word(text, page.symbols, at, word[size:])
        size += length
        ends |= 1 << size
        if text[at] != _SPACE or not capitals[int64(text[at + 1]) << 8 | text[at + 2]]:
            return size, ends
        at += 1
