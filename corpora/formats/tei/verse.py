"""Finds the verse that a file marks only by line breaks, or as one paragraph for each line."""

import numpy as np

from corpora.formats.tei.layout import Layout
from corpora.formats.tei.tags import Flag, Table
from corpora.formats.tei.vocabulary import Role, Unit
from corpora.work import Kind

LONGEST_VERSE = 90  # characters, not counting spaces
SHORTEST_RUN = 4


def _ends_with(last: Table, signs: str) -> Table:
    """By the last byte alone, which is near enough for a share of lines."""
    table = np.zeros(256, bool)
    table[[sign.encode()[-1] for sign in signs]] = True
    return table[last]


def mark_verse(tags: Table, layout: Layout, units: set[str]) -> None:
    lines = layout.lines
    kind = lines["kind"]
    # An encoder who marks verse as such has marked all of it.
    if (kind == Kind.VERSE).any():
        return
    last = np.frombuffer(layout.text, np.uint8)[lines["end"] - 1]
    printed = kind == Kind.PRINTED
    if printed.any():
        # A printer hyphenates, and ends few lines at a stop; a poet does the opposite.
        within = last[:-1][printed[:-1] & printed[1:] & (lines["before"][1:] == 0)]
        hyphens, stops = _ends_with(within, "-¬").sum(), _ends_with(within, ",.;:!?·").sum()
        declared = "line" in units or (tags["unit"] == Unit.POEM).any()
        if hyphens <= len(within) / 50 and (declared or stops > len(within) / 3 >= 1):
            kind[printed] = Kind.VERSE

    blocks = tags[["role", "length", "flags"]][tags["block"][lines["tag"]]]
    short = (kind == Kind.PARAGRAPH) & (blocks["role"] == Role.PARAGRAPH) & (lines["number"] < 0)
    short &= (blocks["length"] <= LONGEST_VERSE) & (blocks["flags"] & Flag.SPOKEN == 0)
    run = np.cumsum(~short | (lines["before"] > 1))
    # Short paragraphs of dialogue end their sentences; lines of verse often run on.
    runs_on = short & ~_ends_with(last, ".!?:…»«”“’\"')]—–0123456789")
    size, open_ended = np.bincount(run, short), np.bincount(run, runs_on)
    kind[short & ((size >= SHORTEST_RUN) & (open_ended >= size / 4))[run]] = Kind.VERSE
