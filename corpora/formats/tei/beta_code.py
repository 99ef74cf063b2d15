"""Greek that is written in Beta Code, such as `mh=nin a)/eide qea/`."""

import re
from typing import Any
from unicodedata import normalize

import numpy as np

from acrostica.compiled import inlined, kernel
from corpora.formats.tei.languages import distinct_languages, iso_code
from corpora.formats.tei.tags import Bytes, Table, language_tag
from corpora.formats.tei.vocabulary import Role

_SIGN = re.compile(rb"[aehiouw][)(]?[/\\=]|(?<!\S)[aehiouw]{1,2}[)(]\w|\*[)(]", re.I)
_WITHIN_WORDS = np.zeros(len(Role), bool)
_WITHIN_WORDS[[Role.INLINE, Role.HIGHLIGHT, Role.EMENDATION, Role.ALTERNATIVES]] = True

_SIGMA_SHAPES = tuple(b"123")  # as in s1; they are not always chosen rightly


def _table(signs: str, meanings: str) -> Table:
    table = np.zeros(256, np.int64)
    table[list(signs.encode())] = list(map(ord, meanings))
    return table


_LATIN, _GREEK = "abgdezhqiklmncoprstufxywv", "αβγδεζηθικλμνξοπρστυφχψωϝ"
_SMALL = _table(_LATIN + _LATIN.upper(), 2 * _GREEK)
_CAPITAL = _table(_LATIN + _LATIN.upper(), 2 * _GREEK.upper())
_PUNCTUATION = _table(":'_", "·’—")
# In the order in which Unicode composes them.
_MARKS = tuple(map(ord, "\u0313\u0314\u0308\u0301\u0300\u0342\u0345"))
_MARK_BITS = _table(")(+/\\=|", "\1\2\4\10\20\40\100")
_SIGMA, _FINAL_SIGMA = map(ord, "σς")
_MARKED = tuple(map(ord, "αεηιουωρ"))
_STAR, _AMPERSAND, _SEMICOLON, _APOSTROPHE = b"*&;'"


def is_beta_code(text: str, *, labelled: bool = False) -> bool:
    """Text that is not labelled as Greek must show an accent or breathing on most words."""
    sample = text[:600].encode("ascii", "ignore")
    needed = 1 if labelled else max(len(sample) / 18, 2)
    return len(sample) > 0.9 * len(text[:600]) and len(_SIGN.findall(sample)) >= needed


def decode_beta_code(xml: bytes, tags: Table) -> bytes | None:
    """The same XML with its Beta Code in Greek letters, or None if it has none."""
    starts, ends = tags["start"], tags["end"]
    chosen = []
    for packed in distinct_languages(tags).tolist()[:100]:
        language = iso_code(language_tag(packed))
        if language not in ("", "grc", "el"):
            continue
        own = np.flatnonzero((tags["language"] == packed) & (ends > starts))
        some = own[:: len(own) // 97 | 1]  # an odd step meets both start and end tags
        spans = zip(starts[some].tolist(), ends[some].tolist(), strict=True)
        runs = (xml[start:end].strip()[:100] for start, end in spans)
        sample = b" ".join(filter(None, runs)).decode(errors="ignore")
        if is_beta_code(sample, labelled=bool(language)):
            chosen.append(own)
    if not chosen:
        return None
    rows = np.sort(np.concatenate(chosen))
    # A word runs on into the next span if no other text, and no tag that ends words, lies between.
    texts, parting = np.cumsum(ends > starts), np.cumsum(~_WITHIN_WORDS[tags["role"]])
    runs_on = np.append((np.diff(texts[rows]) == 1) & (np.diff(parting[rows]) == 0), False)
    return _in_greek(xml, np.column_stack([starts[rows], ends[rows], runs_on]))


def greek(beta_code: str) -> str:
    data = beta_code.encode()
    return normalize("NFC", _in_greek(data + b" ", [(0, len(data), False)])[:-1].decode())


def _in_greek(text: bytes, spans: Any) -> bytes:
    """Each span has a start, an end, and whether its last word may run on into the next."""
    out = np.empty(3 * len(text), np.uint8)
    size = _transcribe(np.frombuffer(text, np.uint8), np.array(spans, np.int64), out)
    return out[:size].tobytes()


@inlined
def _put(out: Bytes, size: int, code: int) -> int:
    if code < 0x800:
        out[size] = 0xC0 | code >> 6
    else:
        out[size], out[size + 1] = 0xE0 | code >> 12, 0x80 | code >> 6 & 63
        size += 1
    out[size + 1] = 0x80 | code & 63
    return size + 2


@kernel
def _transcribe(text: Bytes, spans: Table, out: Bytes) -> int:
    at = size = 0
    for index in range(len(spans) + 1):
        start = spans[index, 0] if index < len(spans) else len(text)
        while at < start:
            out[size] = text[at]
            at, size = at + 1, size + 1
        end = spans[index, 1] if index < len(spans) else at
        while at < end:
            # A capital has its marks between the star and the letter.
            letter, marks, capital = at, 0, text[at] == _STAR
            while capital and (letter == at or _MARK_BITS[text[letter]]):
                marks, letter = marks | _MARK_BITS[text[letter]], letter + 1
            code = _SMALL[text[letter]]
            if not code:
                if _PUNCTUATION[text[at]]:
                    at, size = at + 1, _put(out, size, _PUNCTUATION[text[at]])
                    continue
                stop = at + 1
                while text[at] == _AMPERSAND and stop < end and text[stop - 1] != _SEMICOLON:
                    stop += 1
                while at < stop:
                    out[size] = text[at]
                    at, size = at + 1, size + 1
                continue
            at = letter + 1
            while code in _MARKED and _MARK_BITS[text[at]]:
                at, marks = at + 1, marks | _MARK_BITS[text[at]]
            if code == _SIGMA:
                at += text[at] in _SIGMA_SHAPES
                runs_on = at == end and spans[index, 2]
                after = text[spans[index + 1, 0] if runs_on else at]
                code = code if _SMALL[after] or after == _APOSTROPHE else _FINAL_SIGMA
            size = _put(out, size, _CAPITAL[text[letter]] if capital else code)
            for bit in range(len(_MARKS) if marks else 0):
                size = _put(out, size, _MARKS[bit]) if marks >> bit & 1 else size
    return size
