"""Finds the verse that a file marks only by line breaks, or as one paragraph for each line."""

from string import digits

import numpy as np

from corpora.formats.tei.layout import Layout
from corpora.formats.tei.tags import Flag, Table
from corpora.formats.tei.vocabulary import Role, Unit
from corpora.work import Kind

LONGEST_VERSE = 90  # characters, not counting spaces
SHORTEST_RUN = 4


def _among(codes: Table, signs: str) -> Table:
    """Tells a sign by its last byte alone, which is near enough for a share of lines."""
    table = np.zeros(256, bool)
    table[[sign.encode()[-1] for sign in signs]] = True
    return table[codes]


def mark_verse(tags: Table, layout: Layout, units: set[str]) -> None:
    lines = layout.lines
    kind = lines["kind"]
    # A paragraph in an `l` is an introduction that its encoder wished to make citable.
    kind[(kind == Kind.VERSE) & (lines["end"] - lines["start"] > 1000)] = Kind.PARAGRAPH
    # An encoder who marks verse as such has marked all of it.
    if (kind == Kind.VERSE).any():
        return
    last = np.frombuffer(layout.text, np.uint8)[lines["end"] - 1]
    printed = kind == Kind.PRINTED
    if printed.any():
        # A printer hyphenates, and ends few lines at a stop; a poet does the opposite.
        within = last[:-1][printed[:-1] & printed[1:] & (lines["before"][1:] == 0)]
        hyphens, stops = _among(within, "-¬").sum(), _among(within, ",.;:!?·").sum()
        declared = "line" in units or (tags["unit"] == Unit.POEM).any()
        if hyphens <= len(within) / 50 and (declared or stops > len(within) / 3 >= 1):
            kind[printed] = Kind.VERSE

    openers = tags["block"][lines["tag"]]
    blocks = tags.take(openers)
    first = np.frombuffer(layout.text, np.uint8)[lines["start"] + (last == ord(")"))]
    kind[(kind == Kind.PARAGRAPH) & (blocks["length"] <= 5) & _among(first, digits)] = Kind.HEADING
    short = (kind == Kind.PARAGRAPH) & (blocks["role"] == Role.PARAGRAPH) & (lines["number"] < 0)
    short &= (blocks["length"] <= LONGEST_VERSE) & (blocks["flags"] & Flag.SPOKEN == 0)
    divisions = tags["block"][openers - 1]
    run = np.cumsum((~short & (kind != Kind.HEADING)) | (np.diff(divisions, prepend=0) != 0))
    # Short paragraphs of dialogue end their sentences; lines of verse often run on.
    runs_on = short & ~_among(last, ".!?:…»«”“’\"')]—–" + digits)
    size, open_ended = np.bincount(run, short), np.bincount(run, runs_on)
    kind[short & ((size >= SHORTEST_RUN) & (open_ended >= size / 4))[run]] = Kind.VERSE
