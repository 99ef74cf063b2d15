"""Where acrostics begin and end, and how they go on: natural-log odds."""

from collections.abc import Mapping

import numpy as np

from detection.ranker.runs import NEVER, Floats, Priors
from detection.ranker.strand import NO_CLOSING, NO_OPENING, PLAIN_EDGE, Edge

# Beginning and ending there, against doing so with a poem; running across; and what is won
# back if a word ends there, for poets like to give each word its stanza.
LAYOUT = {
    Edge.RUN_ON: (-7.0, -6.5, 0.0, 0.0),
    Edge.PAUSE: (-6.0, -5.5, 0.0, 0.0),
    Edge.SENTENCE: (-5.5, -5.0, 0.0, 0.0),
    Edge.STANZA: (-2.5, -2.5, -0.2, 0.8),
    Edge.PASSAGE: (-1.0, -1.0, -1.0, 1.0),
    Edge.POEM: (0.0, 0.0, -10.0, 4.0),
    Edge.LACUNA: (-3.0, -3.0, NEVER, 0.0),
    Edge.START: (0.0, 0.0, NEVER, 0.0),
    Edge.INSIDE: (NEVER, NEVER, 0.0, 0.0),
}
# The paper's method knows nothing of layout.
NO_LAYOUT = {
    edge: tuple(NEVER if odds == NEVER else 0.0 for odds in row) for edge, row in LAYOUT.items()
}
# Missing a boundary by one line, which may be a title, a signature or a refrain.
ONE_OFF = -3.0
ANOTHER_WORD = -0.2
UNKNOWN_WORD = -2.0
FAULT = -4.5  # about one line in a hundred is miscopied, lost or added
GARBLE = -4.0  # a stretch too corrupt or too strange to be read as words
STANDING = 0.5
WRAPPED = -0.5  # for each line of prose whose beginning the printer chose
LARGEST_MENDED = 64  # among ideographs, a wrong one could stand for too many


def _tables(layout: Mapping[Edge, tuple[float, ...]]) -> Floats:
    table = np.full((4, 2 * NO_CLOSING), NEVER, np.float32)
    for code in range(table.shape[1]):
        if code & PLAIN_EDGE <= Edge.INSIDE:
            table[:, code] = layout[Edge(code & PLAIN_EDGE)]
        table[0, code] += NEVER * bool(code & NO_OPENING)
        table[1, code] += NEVER * bool(code & NO_CLOSING)
    return table


def for_words(alphabet: int) -> Priors:
    small = alphabet <= LARGEST_MENDED
    fault, garble = (FAULT, GARBLE) if small else (NEVER, NEVER)
    return Priors(
        _tables(LAYOUT), ONE_OFF, ANOTHER_WORD, UNKNOWN_WORD, fault, garble, STANDING, alphabet
    )


# For patterns that weigh each cell themselves, and need no lexicon.
FOR_CELLS = Priors(_tables(LAYOUT), ONE_OFF, 0.0, NEVER, NEVER, NEVER, STANDING, 0)
FOR_PAPER = Priors(_tables(NO_LAYOUT), NEVER, 0.0, NEVER, NEVER, NEVER, -NEVER, 0)
