"""The language of a text and of its lines, and Greek written in Beta Code."""

import re
from functools import lru_cache

import numpy as np

from corpora.formats.tei.tags import Table, language_tag
from corpora.formats.tei.vocabulary import Role

_NAMES = {"greek": "grc", "gk": "grc", "latin": "la", "english": "en"}  # P4's are free identifiers
_NOT_LANGUAGES = {"und", "mul", "mis", "zxx"}
_SCRIPTS = {
    re.compile("[\u0370-\u03ff\u1f00-\u1fff]"): {"grc", "el"},
    re.compile("[\u0400-\u04ff]"): {"ru", "uk", "bg", "be", "cu", "orv", "mk"},
    re.compile("[A-Za-z]"): {"en", "la", "fr", "de", "it", "es"},
}
_ENGLISH = frozenset(["the", "and", "that", "with", "his", "of", "to", "my", "you", "thy", "it"])
_BETA_SIGN = re.compile(rb"[aehiouw][)(]?[/\\=]|(?<!\S)[aehiouw]{1,2}[)(]\w|\*[)(]", re.I)
_BETA_LETTER = re.compile(r"(&\w+;|\*[)(/\\=|+]*[a-z][)(/\\=|+]*|[aehiouwr][)(/\\=|+]+)", re.I)
_WITHIN_WORDS = [Role.INLINE, Role.HIGHLIGHT, Role.EMENDATION, Role.ALTERNATIVES]
_LAST_SIGMA = re.compile(r"σ(?!\0?[\w’])")
_INNER_SIGMA = re.compile(r"ς(?=\0?[\w’])")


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


def is_beta_code(text: str, *, labelled: bool = False) -> bool:
    """Text that is not labelled as Greek must show an accent or breathing on most words."""
    sample = text[:600].encode("ascii", "ignore")
    needed = 1 if labelled else max(len(sample) / 18, 2)
    return len(sample) > 0.9 * len(text[:600]) and len(_BETA_SIGN.findall(sample)) >= needed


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
    edges = np.column_stack([starts[rows], ends[rows]]).ravel().tolist()
    parts = [xml[start:end] for start, end in zip([0, *edges], [*edges, len(xml)], strict=True)]
    # A sigma is final before the end of a line (\1), but not before any tag (\0).
    ends_word = ~np.isin(tags["role"][rows + 1], _WITHIN_WORDS)
    runs = (run + b"\1" * end for run, end in zip(parts[1::2], ends_word.tolist(), strict=True))
    parts[1::2] = greek(b"\0".join(runs).decode()).encode().replace(b"\1", b"").split(b"\0")
    return b"".join(parts)


def greek(beta_code: str) -> str:
    # The library takes microseconds for a letter, so it sees each group of letters only once.
    text = "".join(map(_letters, _BETA_LETTER.split(beta_code)))
    return _LAST_SIGMA.sub("ς", _INNER_SIGMA.sub("σ", text))


@lru_cache(1 << 16)
def _letters(beta_code: str) -> str:
    from betacode import beta_to_uni

    return beta_code if beta_code.startswith("&") else beta_to_uni(beta_code)
