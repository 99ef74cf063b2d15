"""What the user asks for, checked, and the lines that come back. Needs none of the extra."""

import re
import secrets
import unicodedata
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from acrostica.errors import Refusal
from generation.slurs import has_slur
from generation.verse import HANZI, WORD

ENGINES = {
    "guided": "writes best",
    "poet": "the 2020 paper's LSTM",
    "steerable": "any shape; Chinese",
}
PATTERNS = {
    "line": "At the start of each line",
    "telestich": "At the end of each line",
    "double": "At both ends",
    "diagonal": "Along the diagonal",
    "grid": "In cells of my choice",
}
ABLATIONS = ("neighbours", "acrostic", "rhyme", "topic")
PATTERNS_OF = {"guided": ("line", "telestich", "double"), "poet": ("line",), "steerable": PATTERNS}
MOST_LINES = 500
MOST_CANDIDATES = 64
MOST_CHARACTERS = 200  # of a topic, a rhyme scheme or a kept line
SEEDS = 2**31
# Latin letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "’": "'"})


class Line(NamedTuple):
    text: str
    marks: list[tuple[int, int]]  # the column and length of each hidden letter or word
    note: str = ""  # what the engine had to give up


@dataclass
class Brief:
    message: str
    engine: str = ""  # guided, or steerable where only it can do what is asked
    seed: int | None = None
    topic: str = ""  # the message, unless given
    pattern: str = "line"
    ending: str = ""  # what the ends of a double acrostic spell; the message, unless given
    rhyme: str = ""  # a scheme such as ABAB, "none", or for steerable a word to rhyme with
    lengths: list[int] = field(default_factory=list)  # repeated through the poem
    cells: list[list[int]] = field(default_factory=list)  # line and position, both from 1
    keep: list[str] = field(default_factory=list)  # by line; an empty one is written anew
    candidates: int | None = None
    without: list[str] = field(default_factory=list)
    model: str = ""

    def __post_init__(self) -> None:
        self.message, self.topic = self.message.strip(), " ".join(self.topic.split())
        self.keep = [unicodedata.normalize("NFC", " ".join(line.split())) for line in self.keep]
        if self.cells and self.pattern == "line":
            self.pattern = "grid"
        if self.ending and self.pattern == "line":
            self.pattern = "double"
        self.engine = self.engine or self.usual_engine
        if self.seed is None:
            self.seed = secrets.randbelow(1_000_000)
        self._check_options()
        self._check_text()

    @property
    def language(self) -> str:
        return "zh" if HANZI.search(self.message) else "en"

    @property
    def usual_engine(self) -> str:
        suits = self.language == "en" and self.pattern in PATTERNS_OF["guided"]
        return "guided" if suits else "steerable"

    @property
    def hides_letters(self) -> bool:
        """Steerable hides the words of a phrase, as its paper does, but the letters of one word."""
        phrase = self.engine == "steerable" and len(self.message.split()) > 1
        return self.language == "en" and not phrase

    @property
    def subject(self) -> str:
        return self.topic or " ".join(self.message.split())[:MOST_CHARACTERS]

    def units(self, message: str) -> list[str]:
        """The letters, words or characters to hide."""
        text = plain(message)
        alphabet = HANZI if self.language == "zh" else re.compile("[a-z]")
        strange = [c for c in text if unicodedata.category(c)[0] in "LN" and not alphabet.match(c)]
        if strange:
            raise Refusal(
                f"Cannot hide “{strange[0]}”: a message has either Latin letters or, "
                "for the steerable engine, Chinese characters."
            )
        return (alphabet if self.language == "zh" or self.hides_letters else WORD).findall(text)

    def hidden(self) -> list[dict[int, str]]:
        """For each line, what stands at which position: from 0, or -1 for the last."""
        units = self.units(self.message)
        if self.pattern == "grid":
            lines: list[dict[int, str]] = [
                {} for _ in range(max(len(self.lengths), *(line for line, _ in self.cells)))
            ]
            for (line, position), unit in zip(sorted(self.cells), units, strict=True):
                lines[line - 1][position - 1] = unit
            return lines
        if self.pattern == "double":
            ends = self.units(self.ending or self.message)
            return [{0: first, -1: last} for first, last in zip(units, ends, strict=True)]
        place = {"line": 0, "telestich": -1}
        return [{place.get(self.pattern, number): unit} for number, unit in enumerate(units)]

    def kept(self, number: int) -> str:
        return self.keep[number] if number < len(self.keep) else ""

    def length(self, number: int) -> int | None:
        return self.lengths[number % len(self.lengths)] if self.lengths else None

    def rhyme_groups(self, default: Sequence[Hashable]) -> list[list[int]]:
        """For each line, the others that it rhymes with. The scheme repeats with new rhymes."""
        scheme = "".join(self.rhyme.upper().split()) or default
        count = len(self.hidden())
        if scheme == "NONE":
            return [[] for _ in range(count)]
        names = [(number // len(scheme), scheme[number % len(scheme)]) for number in range(count)]
        return [
            [other for other, name in enumerate(names) if name == own and other != number]
            for number, own in enumerate(names)
        ]

    @property
    def has_scheme(self) -> bool:
        """Whether `rhyme` is a scheme: each new letter is the next of the alphabet."""
        letters = "".join(dict.fromkeys("".join(self.rhyme.lower().split())))
        if self.language == "zh" and self.rhyme == "a":  # the name of a final
            return False
        return self.rhyme.lower() == "none" or "abcdefghijklmnopqrstuvwxyz".startswith(letters)

    def _check_options(self) -> None:
        if self.engine not in ENGINES:
            raise Refusal(f"The engines are {', '.join(ENGINES)}.")
        if self.pattern not in PATTERNS_OF[self.engine]:
            offered = ", ".join(PATTERNS_OF[self.engine])
            raise Refusal(f"The {self.engine} engine writes only these patterns: {offered}.")
        if self.lengths and self.engine == "poet":
            raise Refusal("The poet writes free verse; the other engines take lengths of lines.")
        if self.without and (self.engine != "poet" or not set(self.without) <= set(ABLATIONS)):
            raise Refusal(f"Only the poet has parts to do without: {', '.join(ABLATIONS)}.")
        if not 0 <= (self.seed or 0) < SEEDS:
            raise Refusal(f"The seed must be from 0 to {SEEDS - 1}.")
        if self.candidates is not None and not 1 <= self.candidates <= MOST_CANDIDATES:
            raise Refusal(f"The number of candidates must be from 1 to {MOST_CANDIDATES}.")
        if not all(2 <= length <= 20 for length in self.lengths):
            raise Refusal("The length of a line must be from 2 to 20.")
        self.rhyme = self.rhyme.strip()
        if not self.has_scheme and self.engine != "steerable":
            raise Refusal("A rhyme scheme is written like AABB or ABAB, or is “none”.")
        if self.cells and self.pattern != "grid" or self.ending and self.pattern != "double":
            raise Refusal("Cells go with the grid pattern, and an ending with the double one.")

    def _check_text(self) -> None:
        texts = [self.topic, self.rhyme, *self.keep]
        if max(map(len, texts)) > MOST_CHARACTERS:
            raise Refusal(f"A topic, rhyme or kept line has at most {MOST_CHARACTERS} characters.")
        count = len(self.units(self.message))
        if not count:
            raise Refusal("Give a word or message to hide.")
        if max(count, len(self.lengths), len(self.keep)) > MOST_LINES:
            raise Refusal(f"A poem has at most {MOST_LINES} lines.")
        if self.language == "zh" and self.engine != "steerable":
            raise Refusal(f"The {self.engine} engine cannot write Chinese; steerable can.")
        if self.engine == "steerable" and has_slur(plain(f"{self.message} {self.ending}")):
            raise Refusal("The message has a slur, which the engines do not write.")
        if self.ending and len(self.units(self.ending)) != count:
            raise Refusal(f"The ending must be as long as the message, which takes {count} lines.")
        if self.pattern == "grid":
            if not all(
                len(cell) == 2 and 1 <= min(cell) <= max(cell) <= MOST_LINES for cell in self.cells
            ):
                raise Refusal("A cell is a line and a position, both counted from 1.")
            if not count == len(self.cells) == len(set(map(tuple, self.cells))):
                raise Refusal(f"Choose {count} different cells, one for each part of the message.")
        if any(self.keep[len(self.hidden()) :]):
            raise Refusal("A kept line lies beyond the end of the poem.")
        for line, letters in zip(self.keep, self.hidden(), strict=False):
            if line and self.engine != "steerable" and "acrostic" not in self.without:
                marked(line, letters)


def numbers(text: str) -> list[int]:
    """Whole numbers as people list them: "8,6", "5;6;7" or "8 6"."""
    parts = re.findall(r"[^\s,;]+", unicodedata.normalize("NFKC", text))
    if not all(part.isdecimal() and len(part) < 9 for part in parts):
        raise Refusal(f"Expected whole numbers such as 8,6 but got “{text[:40]}”.")
    return list(map(int, parts))


def parse_cells(text: str) -> list[list[int]]:
    return [numbers(cell.replace(":", " ")) for cell in re.findall(r"[^\s,;]+", text)]


def plain(text: str) -> str:
    """Small letters without accents."""
    parts = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)
    return "".join(part for part in parts if not unicodedata.combining(part))


def marked(text: str, hidden: dict[int, str], note: str = "") -> Line:
    """A line whose first or last letter is hidden; refused if a kept line has another there."""
    letters = [column for column, character in enumerate(text) if character.isalpha()]
    for place, letter in hidden.items():
        if not letters or plain(text[letters[place]])[place] != letter:
            where = "end" if place else "begin"
            raise Refusal(f"The kept line “{text}” does not {where} with {letter.upper()}.")
    return Line(text, [(letters[place], 1) for place in hidden], note)


def last_word(text: str) -> str:
    return "".join(WORD.findall(plain(text))[-1:])
