"""Where acrostics begin and end, and how they go on: natural-log odds."""

import numpy as np

from detection.ranker.runs import NEVER, Floats, Priors
from detection.ranker.strand import NO_CLOSING, NO_OPENING, Edge

# Beginning and ending there, against doing so with a poem; and running across.
LAYOUT = {
    Edge.RUN_ON: (-6.0, -5.5, 0.0),
    Edge.PAUSE: (-5.0, -4.5, 0.0),
    Edge.SENTENCE: (-4.5, -4.0, 0.0),
    Edge.STANZA: (-2.0, -2.0, -0.5),
    Edge.POEM: (0.0, 0.0, -4.0),
    Edge.LACUNA: (-3.0, -3.0, NEVER),
    Edge.START: (0.0, 0.0, NEVER),
    Edge.INSIDE: (NEVER, NEVER, 0.0),
}
# The paper's method knows nothing of layout.
NO_LAYOUT = {
    edge: tuple(NEVER if odds == NEVER else 0.0 for odds in row) for edge, row in LAYOUT.items()
}
ANOTHER_WORD = -0.7
UNKNOWN_WORD = -2.0
FAULT = -4.5  # about one line in a hundred is miscopied, lost or added
STANDING = 3.0
LARGEST_MENDED = 64  # among ideographs, a wrong one could stand for too many


def _tables(
    layout: dict[Edge, tuple[float, ...]] | dict[Edge, tuple[float, float, float]],
) -> list[Floats]:
    codes = np.arange(2 * NO_CLOSING)
    opening, closing, crossing = np.array([layout[Edge(code & 7)] for code in codes], np.float32).T
    opening[codes & NO_OPENING > 0] = closing[codes & NO_CLOSING > 0] = NEVER
    return [opening.copy(), closing.copy(), crossing.copy()]


def for_words(alphabet: int) -> Priors:
    opening, closing, crossing = _tables(LAYOUT)
    fault = FAULT if alphabet <= LARGEST_MENDED else NEVER
    return Priors(opening, closing, crossing, ANOTHER_WORD, UNKNOWN_WORD, fault, STANDING, alphabet)


# For patterns that weigh each cell themselves, and need no lexicon.
FOR_CELLS = for_words(0)._replace(another_word=0.0, unknown_word=NEVER, fault=NEVER)
FOR_PAPER = Priors(*_tables(NO_LAYOUT), 0.0, NEVER, NEVER, -NEVER, 0)  # type: ignore[call-arg]
