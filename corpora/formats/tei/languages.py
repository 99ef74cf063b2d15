"""The language of a text and of its lines."""

import re
from functools import lru_cache

import numpy as np

from corpora.formats.tei.tags import Table

_NAMES = {"greek": "grc", "gk": "grc", "latin": "la", "english": "en"}  # P4's are free identifiers
_NOT_LANGUAGES = {"und", "mul", "mis", "zxx"}
_SCRIPTS = {
    re.compile("[\u0370-\u03ff\u1f00-\u1fff]"): {"grc", "el"},
    re.compile("[\u0400-\u04ff]"): {"ru", "uk", "bg", "be", "cu", "orv", "mk"},
    re.compile("[A-Za-z]"): {"en", "la", "fr", "de", "it", "es"},
}
_ENGLISH = frozenset(["the", "and", "that", "with", "his", "of", "to", "my", "you", "thy", "it"])


@lru_cache(1024)
def iso_code(tag: str) -> str:
    """The shortest code for a language tag; empty if it is none."""
    tag = re.split("[-_]", tag.strip().lower())[0]
    tag = _NAMES.get(tag, tag)
    if not re.fullmatch("[a-z]{2,3}", tag) or tag in _NOT_LANGUAGES:
        return ""
    if len(tag) == 2 or tag == "grc":
        return tag
    import langcodes

    return langcodes.standardize_tag(tag).partition("-")[0]


def choose(text: bytes, *claims: set[str]) -> str:
    """The first claim to leave one language that the text could be in; else none."""
    for claim in claims:
        possible = [language for language in claim if language and _plausible(language, text)]
        if len(possible) == 1:
            return possible[0]
    return ""


def _plausible(language: str, text: bytes) -> bool:
    """False where a text is plainly not in the language, as when that is only its header's."""
    middle = max(len(text) // 2 - 600, 0)
    sample = text[middle : middle + 1200].decode(errors="ignore").lower()
    tokens = sample.split()
    for script, languages in _SCRIPTS.items():
        if language in languages and len(script.findall(sample[:200])) < len(sample[:200]) / 10:
            return False
    english = sum(token in _ENGLISH for token in tokens) / max(len(tokens), 1)
    return len(tokens) < 25 or (english > 0.02 if language == "en" else english < 0.12)


def distinct_languages(rows: Table) -> Table:
    packed = rows["language"]
    return np.unique(np.append(packed[:1], packed[1:][packed[1:] != packed[:-1]]))
