"""The ways of hiding a word. Each is one file, which says what letters to read in what order."""

from importlib import import_module

from detection.options import PATTERN_NAMES
from detection.patterns.pattern import Pattern

PATTERNS: dict[str, Pattern] = {
    name: import_module(f"{__name__}.{name.replace('-', '_')}").PATTERN for name in PATTERN_NAMES
}
