"""A letter 4-gram model, which gives a price to names and forms that no list has."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from detection.ranker.trie import quantised

# Five bits to a letter. Symbols are numbered commonest first, and the rarest share the last
# class. Class 0 is the edge of a word.
CLASSES = 32
RUNNING = CLASSES**4  # where the table of triples in running text begins
ENDINGS = RUNNING + CLASSES**3  # and where that of endings does
SHORTEST_STEM, LONGEST_ENDING = 4, 3
FURTHER_LETTER = 0.4  # most long endings are those of verbs, and most hidden words are names
EVIDENCE = 50_000  # how many words' worth of trust the counts get against shorter contexts


def train_speller(words: list[str], weights: NDArray[Any]) -> NDArray[np.uint8]:
    """The cost of a class after three others, indexed by all four (Witten-Bell smoothing).

    Then the cost of a class after two others, where words run on without spaces.
    """
    grams, each = _grams(words, weights / weights.sum() * EVIDENCE)
    counts = np.bincount(grams, each, CLASSES**4).reshape((CLASSES,) * 4)
    chance = np.full(CLASSES, 1 / CLASSES)
    for dropped in (3, 2, 1, 0):
        seen = counts.sum(axis=tuple(range(dropped)))
        novelty = np.minimum(seen, 1).sum(axis=-1, keepdims=True) + 1
        chance = (seen + novelty * chance) / (seen.sum(axis=-1, keepdims=True) + novelty)
    return quantised(-np.log(np.append(chance, _running(counts))))


def with_words(speller: NDArray[np.uint8], words: list[str], costs: NDArray[Any]) -> NDArray[Any]:
    """A copy in which the letters of these words add up to no more than their costs."""
    grams, each = _grams(words, costs / [len(word) + 1 for word in words])
    speller = speller.copy()
    np.minimum.at(speller, grams, quantised(each))
    return speller


def _grams(words: list[str], values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The index of each letter and end of the words, and its word's value."""
    padded = "".join(f"\0\0\0{word}\0" for word in words).encode("utf-16-le")
    classes = np.minimum(np.frombuffer(padded, np.uint16), CLASSES - 1).astype(np.int64)
    grams = classes[:-3] << 15 | classes[1:-2] << 10 | classes[2:-1] << 5 | classes[3:]
    within = grams & 1023 > 0  # not the padding between words
    return grams[within], np.repeat(values, [len(word) + 4 for word in words])[3:][within]


def train_endings(words: list[str]) -> NDArray[np.uint8]:
    """The cost of an ending after a stem's last class, indexed by that class and the ending's.

    An ending is what one listed word adds to another.
    """
    listed, chance, tables = set(words), np.empty(CLASSES**4), []
    for size in range(1, LONGEST_ENDING + 1):
        longer = [w for w in listed if len(w) >= SHORTEST_STEM + size and w[:-size] in listed]
        tails = "".join(word[-size - 1 :] for word in longer).encode("utf-16-le")
        classes = np.minimum(np.frombuffer(tails, np.uint16), CLASSES - 1).reshape(-1, size + 1)
        grams = classes @ CLASSES ** np.arange(size, -1, -1)
        tables.append(np.bincount(grams, minlength=CLASSES ** (size + 1)).reshape(CLASSES, -1))
    after, total = np.hstack(tables).sum(axis=1), sum(map(np.sum, tables))
    # No stem ends in class 0, so the shorter endings take the place of that row.
    for further, table in reversed([*enumerate(tables)]):
        strange = (0.02 * total + 1) / LONGEST_ENDING / table.shape[1]
        anywhere = (table.sum(axis=0) + strange) / (1.02 * total + 1)
        here = (table + anywhere) / (after[:, None] + 1)
        chance[: table.size] = ((here + anywhere) / 2 * FURTHER_LETTER**further).ravel()
    return quantised(-np.log(chance))


def _running(counts: NDArray[Any]) -> NDArray[Any]:
    triples = counts.sum(axis=0)
    openings = triples[0] / triples[0, 1:].sum()  # a word's first two classes
    openings[0] = 0
    firsts = openings.sum(axis=1)
    # Three letters lie within a word, or a word ends after two of them, or after one.
    joined = triples + triples[:, :, :1] * firsts + triples.sum(axis=0)[:, :1, None] * openings
    joined = (joined + 0.01)[1:, 1:, 1:]
    pairs = joined.sum(axis=0)
    pairs /= pairs.sum(axis=1, keepdims=True)
    chance = np.empty((CLASSES,) * 3)
    chance[:] = np.pad(pairs, (1, 0), constant_values=1 / CLASSES)
    # The letter before last may itself be corrupt.
    chance[1:, 1:, 1:] = 0.3 * pairs + 0.7 * joined / joined.sum(axis=2, keepdims=True)
    return chance
