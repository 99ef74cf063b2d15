import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from detection.patterns.pattern import Pattern
from detection.ranker.shelf import Shelf
from detection.ranker.strand import Edge, Source, Strand

_TITLES = "Mr Mrs Ms Messrs Dr Prof Rev Capt Col Gen St Ste MM Mme Mlle Mgr Hr Fr Sr Sra Sig Cn Ti"
# A title or the initial of a name; but "I" and "Я" are words that may well end a sentence.
_ABBREVIATION = re.compile(
    rb"(?<![\w'\x80-\xff])(?:[A-HJ-Z]|\xd0[\x90-\xae]|%b)\." % _TITLES.replace(" ", "|").encode()
)
_GREEK_QUESTION = re.compile(";|\u037e".encode())
_CHINESE_COMMA = re.compile("，|；".encode())


def strands(shelf: Shelf) -> Iterator[Strand]:
    words, code = shelf.word_initials, shelf.lexicon.language.code
    stopped = (words.edges == Edge.SENTENCE) & ~_after(_ABBREVIATION, shelf)
    if code in ("grc", "el"):
        stopped |= _after(_GREEK_QUESTION, shelf)
    opens = (words.edges > Edge.SENTENCE) | (stopped & ~_running_on(shelf, stopped))
    yield words.only(opens, source=Source.INITIAL).coarse(below=Edge.STANZA)
    if code == "zh":  # whose verses are printed two to a line, or as prose
        verses = opens | _after(_CHINESE_COMMA, shelf)
        yield words.only(verses, source=Source.INITIAL, detail="each clause")


def _after(mark: re.Pattern[bytes], shelf: Shelf) -> NDArray[np.bool_]:
    """For each word, whether the mark stands between it and the word before."""
    offsets = shelf.word_initials.offsets
    marked = np.zeros(len(offsets) + 1, np.bool_)
    marked[np.searchsorted(offsets, [match.end() for match in mark.finditer(shelf.raw)])] = True
    return marked[:-1]


def _running_on(shelf: Shelf, stopped: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """A small letter after a stop, as in “Why?” he asked, where sentences open with capitals."""
    words, at = shelf.word_initials, np.flatnonzero(stopped)
    offsets, lines = words.offsets[at], words.lines[at]
    initials = (shelf.raw[n : n + 4].decode(errors="ignore")[0] for n in offsets.tolist())
    small = np.fromiter(map(str.islower, initials), np.bool_)
    # A verse may have its capital for being a verse, so only the stops within lines tell.
    works, within = shelf.work_of(lines), offsets > shelf.rows_strand.offsets[lines]
    capitalised = np.bincount(works, within * np.where(small, -1, 2)) > 0
    running_on = np.zeros(len(words), np.bool_)
    running_on[at] = small & capitalised[works]
    return running_on


PATTERN = Pattern("sentence", "The initial of each sentence", strands)
