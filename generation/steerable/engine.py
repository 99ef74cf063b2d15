"""Write each line from the one before and its controls."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from random import Random

import torch

from acrostica.errors import Refusal
from generation.brief import Brief, Line, plain
from generation.slurs import has_slur
from generation.steerable.network import Transformer
from generation.steerable.vocabulary import LONGEST, RHYME_OF, Controls, Vocabulary, obeys
from generation.storage import find_weights
from generation.verse import HANZI, WORD, split_line

CANDIDATES = 12
ATTEMPTS = 6
LENGTH = {"zh": 7, "en": 8}
SCHEME = {"zh": "ABCB", "en": "AA"}


class Engine:
    def __init__(self, model: str) -> None:
        self.load = cache(
            lambda language: Transformer.load(
                Path(model) if model else find_weights(f"steerable-{language}")
            )
        )

    def write(self, brief: Brief) -> Iterator[Line]:
        network, openings = self.load(brief.language)
        vocabulary = network.vocabulary
        if vocabulary.language != brief.language:
            raise Refusal("The model was trained on another language than that of the message.")
        random = Random(brief.seed)
        plan = _plan(brief, network, random)
        kept = {
            n: _marked(brief.kept(n), c, brief.language)
            for n, c in enumerate(plan)
            if brief.kept(n)
        }
        poem = [opening(brief.subject, openings, brief.language, random)]
        for number, controls in enumerate(plan):
            if line := kept.get(number):
                poem.append(split_line(plain(line.text), brief.language))
            else:
                poem.append(_draw(network, poem, controls, brief.candidates or CANDIDATES, random))
                line = _marked(_printed(poem[-1], brief.language), controls, brief.language)
            yield line


def opening(theme: str, openings: list[str], language: str, random: Random) -> list[str]:
    """The zeroth line: in Chinese the training line that shares most n-grams with the theme."""
    words = split_line(plain(theme), language)
    if not openings:
        return words
    grams = {*words, *map("".join, pairwise(words)), "".join(words)}
    shared = [sum(len(gram) for gram in grams if gram in line) for line in openings]
    most = max(shared)
    return list(
        random.choice([o for o, count in zip(openings, shared, strict=True) if count == most])
    )


def _plan(brief: Brief, network: Transformer, random: Random) -> list[Controls]:
    hidden, vocabulary = brief.hidden(), network.vocabulary
    usual = max(LENGTH[brief.language], *(place + 1 for line in hidden for place in line))
    plan = []
    for number, units in enumerate(hidden):
        length = brief.length(number) or usual
        if length > LONGEST:
            raise Refusal(f"The steerable engine's lines have at most {LONGEST} positions.")
        if max(units, default=0) >= length:
            raise Refusal(f"Line {number + 1} is too short to have a position {max(units) + 1}.")
        controls = Controls(length)
        for place, unit in units.items():
            last = place < 0
            spelt = f"-{unit}" if last else f"{unit}-"
            controls.hidden[place % length] = spelt if brief.hides_letters else unit
        plan.append(controls)
    free = [controls.length - 1 not in controls.hidden for controls in plan]
    if not brief.has_scheme:
        rhymes = [_named_rhyme(brief.rhyme, vocabulary)] * len(plan)
    else:
        # A line that is kept, or ends with a hidden word, decides the rhyme of its partners.
        ends = [
            split_line(plain(brief.kept(n)), brief.language)[-1:]
            or [c.hidden.get(c.length - 1, "")]
            for n, c in enumerate(plan)
        ]
        rhymes = [vocabulary.rhymes.get(word, "") for (word,) in ends]
        offered = list(vocabulary.rhymes.values())[:600]  # as often as common words have them
        for number, partners in enumerate(brief.rhyme_groups(SCHEME[brief.language])):
            if partners and not rhymes[number]:
                settled = (rhymes[other] for other in partners if rhymes[other])
                rhymes[number] = next(settled, None) or random.choice(offered)
    for controls, rhyme, may_rhyme in zip(plan, rhymes, free, strict=True):
        controls.rhyme = rhyme if may_rhyme else ""
    return plan


def _named_rhyme(name: str, vocabulary: Vocabulary) -> str:
    """A rhyme by its own name, such as "eng" or "EY N", or by a word that has it."""
    offered = sorted(set(vocabulary.rhymes.values()))
    if name in offered:
        return name
    if (rhyme := RHYME_OF[vocabulary.language](name)) in offered:
        return rhyme
    raise Refusal(f"The model has not learnt the rhyme “{name}”. It knows {', '.join(offered)}.")


def _draw(
    network: Transformer, poem: list[list[str]], controls: Controls, count: int, random: Random
) -> list[str]:
    """The best of `count` lines as the model wrote them; drawn again if none has the message."""
    vocabulary, asked = network.vocabulary, controls
    generator = torch.Generator().manual_seed(random.getrandbits(32))
    common = set(vocabulary.words[:12]) if vocabulary.language == "en" else set()
    recent = Counter(word for line in poem[-8:] for word in line)

    def merit(drawn: tuple[list[str], float]) -> tuple[bool, bool, float]:
        words, score = drawn
        repeats = sum(
            recent[word] + 2 * (words.count(word) - 1) for word in words if word not in common
        )
        rhymed = controls.rhyme in ("", vocabulary.rhymes.get(words[-1]))
        return rhymed, all(line[-1:] != words[-1:] for line in poem[-4:]), score - 2 * repeats

    for _ in range(ATTEMPTS):
        lines = network.write([(poem[-1], asked)] * count, generator)
        if sound := [line for line in lines if _sound(line[0], controls) and line[0] not in poem]:
            return max(sound, key=merit)[0]
        # The model may not know a rare letter's control, but it can copy any word with the letter.
        words = {
            place: random.choice([w for w in vocabulary.words if obeys(w, unit)][:20] or [unit])
            for place, unit in controls.hidden.items()
        }
        asked = Controls(controls.length, controls.rhyme, words)
    wanted = ", ".join(f"“{unit}”" for unit in controls.hidden.values())
    raise Refusal(f"The steerable engine cannot write a new line {len(poem)} with {wanted}.")


def _sound(words: list[str], controls: Controls) -> bool:
    text = ("" if HANZI.search("".join(words)) else " ").join(words)
    return (
        len(words) == controls.length
        and all(obeys(words[place], unit) for place, unit in controls.hidden.items())
        and all(word and not word.startswith("<") for word in words)
        and not has_slur(text)
    )


def _printed(words: list[str], language: str) -> str:
    if language == "zh":
        return "".join(words)
    text = " ".join(w.capitalize() if w.partition("'")[0] in ("i", "o") else w for w in words)
    return text[0].upper() + text[1:]


def _marked(text: str, controls: Controls, language: str) -> Line:
    words = list((HANZI if language == "zh" else WORD).finditer(text.lower().replace("’", "'")))
    marks = []
    for place, unit in controls.hidden.items():
        if place >= len(words) or not obeys(words[place][0], unit):
            raise Refusal(f"The kept line “{text}” does not have “{unit}” at position {place + 1}.")
        start, end = words[place].span()
        marks.append((end - 1, 1) if unit[0] == "-" else (start, 1 if "-" in unit else end - start))
    return Line(text, marks)
