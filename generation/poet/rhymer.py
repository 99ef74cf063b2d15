"""The character-level model that spells a word to rhyme with another."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from random import Random
from string import ascii_lowercase

import torch
from torch import Tensor, nn
from torch.nn import functional

from generation.rhyme import rhymes
from generation.training import padded
from generation.verse import WORD, Poem

ALPHABET = f"\0$'{ascii_lowercase} \n"  # padding, a word's edge, and text
NUMBERS = {character: number for number, character in enumerate(ALPHABET)}
CONTEXT = 32  # characters of the poem that are read before the rhyme
BEAM = 5
Example = tuple[str, str, str]  # the word to rhyme with, the poem so far, the rhyme


def rhyme_examples(sonnets: Iterable[Poem]) -> Iterator[Example]:
    """Sonnets' schemes vary, so the dictionary says which nearby lines rhyme."""
    for sonnet in sonnets:
        lines = [words for line in sonnet.lines if (words := WORD.findall(line.lower()))]
        for number, line in enumerate(lines):
            before = "\n".join(map(" ".join, [*lines[:number], line[:-1]]))
            for other in lines[max(0, number - 4) : number + 5]:
                if rhymes(other[-1], line[-1]):
                    yield other[-1], before, line[-1]


class Rhymer(nn.Module):
    def __init__(self, word: int, poem: int, speller: int) -> None:
        super().__init__()
        self.size = word, poem, speller
        self.characters = nn.Embedding(len(ALPHABET), 32)
        self.word = nn.LSTM(32, word, batch_first=True, bidirectional=True)
        self.poem = nn.LSTM(32, poem, batch_first=True)
        self.speller = nn.LSTM(32 + 2 * word + poem, speller, batch_first=True)
        self.out = nn.Linear(speller, len(ALPHABET))

    def _ids(self, texts: Iterable[str]) -> Tensor:
        return padded([[NUMBERS.get(c, 0) for c in text] for text in texts], self.out.bias.device)

    def _encode(self, partners: Iterable[str], poems: Iterable[str]) -> Tensor:
        _, (word, _) = self.word(self.characters(self._ids(w[-10:].rjust(10) for w in partners)))
        tails = (poem[-CONTEXT:].rjust(CONTEXT) for poem in poems)
        _, (poem, _) = self.poem(self.characters(self._ids(tails)))
        return torch.cat([*word, *poem], 1)[:, None]

    def _spell(self, encoded: Tensor, ids: Tensor) -> Tensor:
        inputs = torch.cat([self.characters(ids), encoded.expand(*ids.shape, -1)], 2)
        return self.out(self.speller(inputs)[0])

    def loss(self, examples: list[Example], random: Random) -> Tensor:
        partners, poems, words = zip(*random.choices(examples, k=64), strict=True)
        ids = self._ids(f"${word}$" for word in words)
        logits = self._spell(self._encode(partners, poems), ids[:, :-1])
        return functional.cross_entropy(logits.transpose(1, 2), ids[:, 1:], ignore_index=0)

    def suggest(self, partner: str, poem: str, lexicon: list[str]) -> list[str]:
        """Five words by beam search. `lexicon` is sorted and has "$" after each word."""
        encoded = self._encode([partner], [poem])
        beams: list[tuple[float, str]] = [(0.0, "")]
        while growing := [beam for beam in beams if not beam[1].endswith("$")]:
            ids = self._ids(f"${text}" for _, text in growing)
            scores = self._spell(encoded, ids)[:, -1].log_softmax(1).tolist()
            beams = [beam for beam in beams if beam not in growing] + [
                (score + gain, text + character)
                for (score, text), row in zip(growing, scores, strict=True)
                for character, gain in zip(ALPHABET, row, strict=True)
                if text + character != f"{partner}$" and _begins_a_word(text + character, lexicon)
            ]
            beams = sorted(beams, reverse=True)[:BEAM]
        return [text[:-1] for _, text in beams]


def _begins_a_word(text: str, lexicon: list[str]) -> bool:
    place = bisect_left(lexicon, text)
    return place < len(lexicon) and lexicon[place].startswith(text)
