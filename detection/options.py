"""What a scan looks for, and how."""

from dataclasses import dataclass

DEFAULT_PATTERNS = ("line", "paragraph", "stanza")
METHODS = ("default", "paper")


@dataclass(frozen=True)
class ScanOptions:
    language: str = ""  # empty: each work in its own language
    patterns: tuple[str, ...] = DEFAULT_PATTERNS
    method: str = "default"
    cues: bool = True
    top: int = 1000
    words: tuple[str, ...] = ()  # the scholar's own list of words to expect
    greek: bool = False  # also expect Greek words written in Latin letters
