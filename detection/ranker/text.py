"""Stepping through UTF-8 in compiled code."""

import numpy as np
from numpy import uint64 as u
from numpy.typing import NDArray

from acrostica.compiled import inlined

Bytes = NDArray[np.uint8]
Symbols = NDArray[np.uint16]


@inlined
def point_at(text: Bytes, at: int) -> tuple[int, int]:
    """The code point at an offset, and the next offset. Past the basic plane, a stand-in."""
    lead = int(text[u(at)])
    if lead < 0x80:
        return lead, at + 1
    second = int(text[u(at + 1)]) & 63
    if lead < 0xE0:
        return (lead & 31) << 6 | second, at + 2
    if lead < 0xF0:
        return (lead & 15) << 12 | second << 6 | int(text[u(at + 2)]) & 63, at + 3
    return (0x3400 if second >= 32 else 0xFFFF), at + 4


@inlined
def step_back(text: Bytes, at: int) -> int:
    at -= 1
    while text[u(at)] & 0xC0 == 0x80:
        at -= 1
    return at


@inlined
def is_accent(point: int) -> bool:
    """Of what is no letter: whether it is a mark that does not end a word. See letters.WORD."""
    if point < 0x300:
        return point == 0xAD
    hebrew = 0x591 <= point < 0x5C3 and point != 0x5BE and point != 0x5C0
    arabic = 0x640 <= point < 0x660 or point == 0x670
    indian = 0x900 <= point < 0x964 or 0x970 <= point < 0xE00
    joiner = point == 0x200C or point == 0x200D
    return point < 0x370 or 0x483 <= point < 0x488 or hebrew or arabic or indian or joiner


@inlined
def read_word(text: Bytes, symbols: Symbols, at: int, word: Symbols) -> tuple[int, int]:
    """Fill `word` with the symbols from `at` on; give their number and the offset after them."""
    length = 0
    while True:
        point, after = point_at(text, at)
        if symbols[u(point)]:
            if length < len(word):
                word[length] = symbols[u(point)]
                length += 1
        elif not is_accent(point):
            return length, at
        at = after


@inlined
def read_phrase(text: Bytes, symbols: Symbols, at: int, letters: Symbols) -> tuple[int, int]:
    """Fill `letters` from the rest of a line; give their number, and a bit at each word's end."""
    length = ends = 0
    while length < len(letters):
        point, at = point_at(text, at)
        if symbols[u(point)]:
            letters[length] = symbols[u(point)]
            length += 1
        elif not is_accent(point):
            ends |= 1 << length
            if point == 10:
                break
    return length, ends
