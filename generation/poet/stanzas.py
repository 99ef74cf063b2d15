"""Cut poems into the paper's training examples of four to eight lines."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from generation.verse import WORD, Poem

MOST_LINES = 8
TOKEN = re.compile(rf"{WORD.pattern}|[,.;:!?]")


@dataclass
class Stanza:
    lines: list[list[str]]  # words and punctuation; each line begins with a word
    topic: str = ""

    @property
    def initials(self) -> str:
        return "".join(line[0][0] for line in self.lines)


def stanzas_of(poems: Iterable[Poem]) -> Iterator[Stanza]:
    """Whole stanzas and, of a longer one, every beginning that ends with a full stop."""
    for poem in poems:
        for _, group in groupby(poem.lines, bool):
            whole = list(group)
            lines = [TOKEN.findall(line.lower()) for line in whole[:MOST_LINES]]
            if not all(2 <= len(line) <= 16 and line[0][0].isalpha() for line in lines):
                continue
            for count in range(4, len(lines) + 1):
                if count == len(whole) or (len(whole) > MOST_LINES and lines[count - 1][-1] == "."):
                    yield Stanza(lines[:count], poem.topics[0] if poem.topics else "")


def sentences_of(prose: str) -> Iterator[Stanza]:
    """For pretraining, each sentence is a poem of one line."""
    for sentence in re.findall(r"[^.!?]+[.!?]", prose.lower().replace("’", "'")):
        tokens = TOKEN.findall(sentence)
        if 8 <= len(tokens) <= 80 and tokens[0][0].isalpha():
            yield Stanza([tokens])
