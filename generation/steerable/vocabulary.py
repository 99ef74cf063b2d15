"""The tokens that the Transformer reads: words or characters, and the controls."""

from dataclasses import dataclass, field
from string import ascii_lowercase

from generation.rhyme import chinese_rhyme, english_rhyme

PAD, START, END, RARE = range(4)
LONGEST = 14  # words or characters in a line
RHYME_OF = {"en": english_rhyme, "zh": chinese_rhyme}


@dataclass
class Controls:
    """What the next line must be like."""

    length: int
    rhyme: str = ""
    # By position from 0: a word or character, "s-" for any word with that initial, or "-s".
    hidden: dict[int, str] = field(default_factory=dict)


class Vocabulary:
    def __init__(self, language: str, words: list[str], rhymes: dict[str, str]) -> None:
        self.language = language
        self.words = words
        self.rhymes = rhymes  # of each word that has one of the rhymes on offer
        self.written = ["", "<start>", "<end>", "<rare>", *words]
        controls = [f"/{rhyme}" for rhyme in sorted(set(rhymes.values()))]
        controls += [f"#{length}" for length in range(1, LONGEST + 1)]
        if language == "en":
            controls += [form for c in ascii_lowercase for form in (f"{c}-", f"-{c}")]
        self.ids = {token: number for number, token in enumerate(self.written + controls)}

    def traits(self) -> list[list[int]]:
        """For each token, the rows that add up to its embedding: its own and its controls'."""
        rows = [[number, PAD, PAD, PAD] for number in self.ids.values()]
        for word in self.words:
            controls = f"/{self.rhymes.get(word)}", f"{word[0]}-", f"-{word[-1]}"
            rows[self.ids[word]][1:] = [self.ids.get(control, PAD) for control in controls]
        return rows

    def encode(self, words: list[str]) -> list[int]:
        return [self.ids.get(word, RARE) for word in words]

    def source(self, before: list[str], controls: Controls) -> tuple[list[int], list[int]]:
        """The line before with the controls appended, and the place that each token speaks of."""
        before = before[-LONGEST:]
        tokens = [*before, *controls.hidden.values(), f"#{controls.length}"]
        places = [*range(LONGEST + 1, LONGEST + 1 + len(before)), *controls.hidden, controls.length]
        if controls.rhyme:
            tokens.append(f"/{controls.rhyme}")
            places.append(controls.length - 1)
        return self.encode(tokens), places

    def decode(self, ids: list[int], controls: Controls) -> list[str]:
        """A word outside the vocabulary goes in as <rare>, and the model's copy stands for it."""
        words = [self.written[number] for number in ids[: (ids + [END]).index(END)]]
        for place, word in controls.hidden.items():
            if word not in self.ids and words[place : place + 1] == ["<rare>"]:
                words[place] = word
        return words


def obeys(word: str, control: str) -> bool:
    return control in (word, f"{word[:1]}-", f"-{word[-1:]}")
