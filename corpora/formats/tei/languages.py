"""The language of a text and of its lines, and Greek written in Beta Code."""

import re
from functools import lru_cache

import numpy as np

from corpora.formats.tei.tags import Table, language_tag

_NAMES = {"greek": "grc", "gk": "grc", "latin": "la", "english": "en"}  # P4's are free identifiers
_NOT_LANGUAGES = {"und", "mul", "mis", "zxx"}
_SCRIPTS = {
    re.compile("[\u0370-\u03ff\u1f00-\u1fff]"): {"grc", "el"},
    re.compile("[\u0400-\u04ff]"): {"ru", "uk", "bg", "be", "cu", "orv", "mk"},
    re.compile("[A-Za-z]"): {"en", "la", "fr", "de", "it", "es"},
}
_ENGLISH = frozenset(["the", "and", "that", "with", "his", "of", "to", "my", "you", "thy", "it"])
_BETA_SIGN = re.compile(rb"[aehiouw][)(]?[/\\=]|\b[aehiouw][)(]|\*[)(a-z]", re.I)
_BETA_LETTER = re.compile(r"(&\w+;|\*[)(/\\=|+]*[a-z][)(/\\=|+]*|[aehiouwr][)(/\\=|+]+)", re.I)
_LAST_SIGMA = re.compile(r"σ(?![\w’])")
_INNER_SIGMA = re.compile(r"ς(?=[\w’])")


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


def plausible(language: str, text: bytes) -> bool:
    """False where a text is plainly not in the language, as when that is only its header's."""
    middle = max(len(text) // 2 - 600, 0)
    sample = text[middle : middle + 1200].decode(errors="ignore").lower()
    tokens = sample.split()
    for script, languages in _SCRIPTS.items():
        if language in languages and len(script.findall(sample[:200])) < len(sample[:200]) / 10:
            return False
    english = sum(token in _ENGLISH for token in tokens) / max(len(tokens), 1)
    return len(tokens) < 25 or (english > 0.02 if language == "en" else english < 0.12)


def decode_beta_code(xml: bytes, tags: Table) -> bytes | None:
    """The same XML with its Beta Code in Greek letters, or None if it has none."""
    filled = tags[tags["end"] - tags["start"] > 1][["start", "end", "language"]]
    chosen = np.zeros(len(filled), bool)
    for packed in np.unique(filled["language"]).tolist()[:100]:
        language = iso_code(language_tag(packed))
        if language not in ("", "grc", "el"):
            continue
        own = filled["language"] == packed
        spans = filled[own][:: max(own.sum() // 40, 1)].tolist()
        sample = b" ".join(xml[start : min(end, start + 100)] for start, end, _ in spans)
        visible = b"".join(sample.split())
        # Unlabelled text must show an accent or breathing on most words.
        needed = 1 if language else max(len(visible) / 16, 4)
        if len(visible.decode("ascii", "ignore")) > 0.9 * len(visible):
            chosen |= own & (len(_BETA_SIGN.findall(sample)) >= needed)
    if not chosen.any():
        return None
    edges = np.column_stack([filled["start"][chosen], filled["end"][chosen]]).ravel().tolist()
    parts = [xml[start:end] for start, end in zip([0, *edges], [*edges, len(xml)], strict=True)]
    parts[1::2] = greek(b"\0".join(parts[1::2]).decode()).encode().split(b"\0")
    return b"".join(parts)


def greek(beta_code: str) -> str:
    # The library takes microseconds for a letter, so it sees each group of letters only once.
    text = "".join(map(_letters, _BETA_LETTER.split(beta_code)))
    return _LAST_SIGMA.sub("ς", _INNER_SIGMA.sub("σ", text))


@lru_cache(1 << 16)
def _letters(beta_code: str) -> str:
    from betacode import beta_to_uni

    return beta_code if beta_code.startswith("&") else beta_to_uni(beta_code)
