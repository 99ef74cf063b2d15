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
from generation.rhyme import pronunciations
from generation.slurs import has_slur
from generation.steerable.network import Transformer
from generation.steerable.plan import plan_lines
from generation.steerable.vocabulary import Controls, obeys
from generation.storage import find_weights
from generation.verse import HANZI, WORD, split_line

CANDIDATES = 12
ATTEMPTS = 6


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
        plan = plan_lines(brief, vocabulary, random)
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
            place: random.choice(_words_for(unit, vocabulary.words))
            for place, unit in controls.hidden.items()
        }
        asked = Controls(controls.length, controls.rhyme, words)
    wanted = ", ".join(f"“{unit.strip('-')}”" for unit in controls.hidden.values())
    raise Refusal(f"The steerable engine cannot write a new line {len(poem)} with {wanted}.")


def _words_for(unit: str, known: list[str]) -> list[str]:
    """The model's commonest words that serve or, for a last letter such as j, the dictionary's."""
    if "-" not in unit:
        return [unit]
    short = (w for w in pronunciations() if len(w) in (3, 4) and w.isalpha() and obeys(w, unit))
    return [word for word in known if _serves(word, unit)][:20] or list(short) or [unit]


def _serves(word: str, unit: str) -> bool:
    """A letter wants a real word: old verse has misprints among its few in x and z."""
    return word == unit or (obeys(word, unit) and word in pronunciations())


def _sound(words: list[str], controls: Controls) -> bool:
    text = ("" if HANZI.search("".join(words)) else " ").join(words)
    return (
        len(words) == controls.length
        and all(_serves(words[place], unit) for place, unit in controls.hidden.items())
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
