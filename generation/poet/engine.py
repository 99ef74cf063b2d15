"""Lay a message out in stanzas with the paper's rhyme schemes, and have each written."""

from collections.abc import Iterator
from random import Random

import torch

from generation.brief import Brief, Line, last_word, marked, plain
from generation.poet.stanzas import MOST_LINES
from generation.poet.writer import Poet, StanzaWriter
from generation.verse import WORD

SCHEMES = ["", "A", "AA", "ABA", "ABAB", "ABABC", "ABABCC", "ABABCDC", "ABABCDCD"]


class Engine:
    def __init__(self, model: str) -> None:
        self.poet = Poet(model)

    @torch.inference_mode()
    def write(self, brief: Brief) -> Iterator[Line]:
        letters = "".join(line[0] for line in brief.hidden())
        ids = self.poet.model.ids
        subject = [word for word in WORD.findall(plain(brief.subject)) if word in ids]
        note = "" if subject else f"The poet has no vector for “{brief.subject}”, so no topic."
        # Of several words, the rarest says most.
        topic = "" if "topic" in brief.without else max(subject, key=ids.__getitem__, default="")
        count = -(-len(letters) // MOST_LINES)
        stanzas = [
            range(len(letters) * n // count, len(letters) * (n + 1) // count) for n in range(count)
        ]
        scheme = [(stanza.start, rhyme) for stanza in stanzas for rhyme in SCHEMES[len(stanza)]]
        groups = brief.rhyme_groups(scheme)
        lines = [brief.kept(number) for number in range(len(letters))]
        random = Random(brief.seed)
        for stanza in stanzas:
            writer = StanzaWriter(
                self.poet, brief, topic, letters[stanza.start : stanza.stop], random
            )
            for number in stanza:
                ends = [last_word(lines[other]) for other in groups[number] if lines[other]]
                if not lines[number]:
                    lines[number] = writer.line(lines, [] if "rhyme" in brief.without else ends)
                writer.read(lines[number])
                free = "acrostic" in brief.without and plain(lines[number])[0] != letters[number]
                yield marked(lines[number], {} if free else {0: letters[number]}, note)
                note = ""
