from dataclasses import replace

import numpy as np

from detection.patterns.pattern import Pattern
from detection.ranker.shelf import Shelf
from detection.ranker.strand import Edge, Strand


def strands(shelf: Shelf) -> list[Strand]:
    """Three lone letters in a row are a word that is  s p a c e d  o u t, and hide nothing."""
    words, letters = shelf.word_initials, shelf.letters
    lone = np.append(letters.gaps, 1)[np.searchsorted(letters.offsets, words.offsets) + 1] > 0
    follows = lone & np.roll(lone, 1) & (words.edges < Edge.STANZA.value)
    third = follows & np.roll(follows, 1)
    edges = words.edges.copy()
    edges[third] = np.maximum(edges[third], Edge.LACUNA)
    return [replace(words, edges=edges)]


PATTERN = Pattern("word", "The initial of each word", strands, ways=2)
