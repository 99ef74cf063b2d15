from dataclasses import replace
from typing import Any

import numpy as np

from acrostica.compiled import kernel
from detection.patterns.pattern import Pattern
from detection.ranker.batch import Batch, Page
from detection.ranker.strand import Edge, Strand
from detection.ranker.text import Bytes, Indices, Symbols, int64, read_phrase

QUOTED = 6  # the letters by which a refrain is known to quote a first line
LONGEST_ROUND = 16  # lines from one refrain to the next
SHORT = 0.7  # of the length of the line above


def without_refrains(batch: Batch) -> list[Strand]:
    """A rondeau breaks off to repeat its opening words, and its acrostic passes over them."""
    strand = batch.initials
    which, opens = _rondeaux(batch.page, strand.letters, strand.lines, strand.edges)
    edges = np.where(opens, np.uint8(Edge.START), strand.edges[which])
    return [replace(strand.picked(which, edges=edges), detail="without the refrain")]


@kernel
def _rondeaux(page: Page, letters: Symbols, lines: Indices, edges: Bytes) -> Any:
    """The other lines of each poem that has two such refrains, and which of them open one."""
    which, opens = np.empty(len(lines), np.int64), np.zeros(len(lines), np.bool_)
    ours, theirs = np.empty(QUOTED, np.uint16), np.empty(QUOTED, np.uint16)
    count = done = above = 0
    first, refrains = -1, [0][:0]
    opened = np.full(1 << 16, -len(lines), np.int32)  # the last stanza with each initial
    for at in range(len(lines)):
        start = int64(page.initials[lines[at]])
        length = page.ends[lines[at]] - start
        is_short, above = length < SHORT * above, length
        goes_on = first >= 0 and at - refrains[-1] <= LONGEST_ROUND
        may_quote = goes_on | (at - opened[letters[at]] <= LONGEST_ROUND)
        opened[letters[at] * (edges[at] >= Edge.STANZA)] = at
        if not is_short & may_quote:
            continue
        for opening in range(first if goes_on else max(at - LONGEST_ROUND, done), at - 2):
            if edges[opening] < Edge.STANZA or letters[opening] != letters[at]:
                continue
            if read_phrase(page.text, page.symbols, start, ours)[0] < QUOTED:
                break
            read_phrase(page.text, page.symbols, int64(page.initials[lines[opening]]), theirs)
            if ours[1] != theirs[1] or (ours != theirs).any():
                continue
            if edges[opening + 1 : at + 1].max() >= Edge.POEM:
                continue
            if opening != first:
                if opening < done:
                    continue
                first, refrains = opening, [0][:0]
            refrains.append(at)
            if len(refrains) > 1:
                opens[count] = done <= first
                for kept in range(max(first, done), at):
                    which[count] = kept
                    count += kept not in refrains
                done = at + 1
            break
    return which[:count], opens[:count]


PATTERN = Pattern(
    "line",
    "line initials",
    "The initial of each verse or printed line",
    lambda batch: [batch.initials],
    guesses=without_refrains,
    order=10,
    default=True,
    indexed=True,
    family="initials",
)
