"""The ways of hiding a word. Each is one file, which says what letters to read in what order."""

from importlib import import_module

from detection.patterns.pattern import Pattern

_NAMES = (
    *("line", "paragraph", "stanza", "sentence", "word", "first-word", "telestich", "mesostich"),
    *("diagonal", "alternate", "reversed", "abecedarian", "syllable", "boustrophedon", "double"),
)
PATTERNS: dict[str, Pattern] = {
    name: import_module(f"{__name__}.{name.replace('-', '_')}").PATTERN for name in _NAMES
}
