"""One spelling for comparing letters."""

import re
import unicodedata
from functools import cache

WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2])*")
LIGATURES = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d"})
# The letters that some period of a script did not tell apart.
ALIKE = str.maketrans("vjѣіךםןףץ", "uiеиכמנפצ", "ьъ")


@cache
def _plain(character: str) -> str:
    # Decompose before folding case, or an iota subscript would become a letter.
    parts = unicodedata.normalize("NFKD", character) if character.isalpha() else ""
    bare = "".join(c for c in parts if c.isalpha() and unicodedata.category(c) != "Lm")
    return unicodedata.normalize("NFC", bare.casefold().translate(LIGATURES))


def plain(text: str) -> str:
    """The letters alone: small, and without accents, breathings or ligatures."""
    return "".join(map(_plain, text))


def fold(text: str) -> str:
    """As `plain`, with u/v, i/j and the like as one letter, whatever the language."""
    return plain(text).translate(ALIKE)


def capitals(text: str) -> str:
    """Greek capitals take no accents or breathings; other scripts keep theirs."""
    greek = any("\u0370" <= c <= "\u03ff" or "\u1f00" <= c <= "\u1fff" for c in text)
    return (plain(text) if greek else text).upper()
