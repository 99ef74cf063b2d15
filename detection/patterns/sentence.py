from detection.patterns.pattern import Pattern
from detection.ranker.shelf import Shelf
from detection.ranker.strand import Edge, Source, Strand


def strands(shelf: Shelf) -> list[Strand]:
    words = shelf.word_initials
    sentences = words.only(words.edges >= Edge.SENTENCE, source=Source.INITIAL)
    return [sentences.coarse(below=Edge.STANZA)]


PATTERN = Pattern("sentence", "The initial of each sentence", strands)
