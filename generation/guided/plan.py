"""What each line of a poem must do, and which words suit it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from generation.brief import Brief, last_word, plain
from generation.guided.lexicon import Lexicon
from generation.guided.rules import Rules
from generation.verse import WORD

SYLLABLES = range(6, 11)
RECENT = 12  # lines whose words are avoided
EVERYDAY = 9000  # the commonest words, among which a rhyme is likely to be found
# Costs, in the model's log-probability.
REPEATED = 4.0
APT = 0.3  # a gain, for each unit by which the subject makes a word likelier
UNRHYMED = 8.5  # a rhyme that is less likely than this is forced
WORN = 6.0  # for ending on a stock rhyme that the poem has not drawn
# Left alone, a model ends line after line on these rhymes. Each is open to a share of poems.
STOCK_RHYMES = {
    0.15: ["night"],
    0.2: ["day", "breeze", "sky", "tall"],
    0.4: ["air", "clear", "low", "wide", "blue", "sea", "old"],
}
PADDING = ["doth", "hath", "thee", "thy", "so", "too", "indeed", "oh", "yet", "just", "very"]
# A last line has seldom room for both the clause that one of these begins and the main one.
SUBORDINATING = ["as", "when", "while", "though", "although", "if", "whether", "unless"]
ASIDES = ["poem", "poems", "rhyme", "stanza", "write"]  # with which a model leaves the poem


def default_scheme(brief: Brief) -> str:
    """Couplets, which small models write most readily. Given last letters seldom allow rhyme."""
    return "AA" if brief.pattern == "line" else "NONE"


class Plan:
    def __init__(
        self,
        lexicon: Lexicon,
        tokenizer: Any,
        brief: Brief,
        related: NDArray[np.float32],
        random: np.random.Generator,
    ) -> None:
        """`related` is the log-probability of each token as a word to do with the subject."""
        self.lexicon, self.tokenizer, self.brief = lexicon, tokenizer, brief
        self.hidden, self.partners = brief.hidden(), brief.rhyme_groups(default_scheme(brief))
        # By Zipf's law, and only for the words that one token spells.
        usual = -np.log(10 * (lexicon.word + 1))
        lift = (related[lexicon.tokens[:, 0]] - usual)[lexicon.word]
        self.aptness = np.where((lexicon.sizes == 1)[lexicon.word], lift.clip(0, 4), 0)
        luck = random.random((2, len(lexicon.rhyme_numbers)))
        for share, words in STOCK_RHYMES.items():
            stock = lexicon.rhymes[lexicon.rows_of(words)]
            luck[0, stock] += WORN * (luck[1, stock] > share)
        self.wear = luck[0, lexicon.rhymes]

    def rules(self, lines: list[str], number: int) -> Iterator[Rules]:
        """The rules for a line and then, should no line meet them, looser ones."""
        lexicon, partners = self.lexicon, self.partners[number]
        near = [line for line in lines[max(0, number - RECENT) : number + RECENT] if line]
        costs = self._costs(near)
        poem = self.tokenizer.encode("\n".join(near), add_special_tokens=False)
        length = self.brief.length(number)
        syllables = range(length, length + 1) if length else SYLLABLES
        last = number + 1 == len(lines)
        costs += REPEATED * last * lexicon.rows_of(SUBORDINATING)
        initial = self.hidden[number].get(0, "")

        def rules(endings: NDArray[np.bool_], ending_costs: NDArray[np.floating]) -> Rules:
            return Rules(lexicon, initial, endings, syllables, costs, ending_costs, poem, last)

        answered = self._answered(lines, number)
        fresh = ~lexicon.leaning & ~lexicon.rows_of([*map(last_word, near), *answered])
        endings, ending_costs = self._endings(number) & fresh, 4.0 * lexicon.small + self.wear
        if answered and self.brief.rhyme:
            yield rules(endings & lexicon.rhyming_with(answered), ending_costs - self.wear)
        elif answered:
            more = np.where(lexicon.rhyming_with(answered), -self.wear, UNRHYMED)
            yield rules(endings, ending_costs + more)
        elif partners:
            heard = np.isin(
                lexicon.rhymes, lexicon.rhymes[lexicon.rows_of([*map(last_word, near)])]
            )
            possible, prospects = self._prospects(fresh, partners)
            yield rules(endings & possible, ending_costs + prospects + REPEATED * heard)
        yield rules(endings, ending_costs)
        yield rules(self._endings(number), ending_costs)

    def note(self, lines: list[str], number: int) -> str:
        answered = self._answered(lines, number)
        ending = self.lexicon.rows_of([last_word(lines[number])])
        if answered and not (ending & self.lexicon.rhyming_with(answered)).any():
            return f"Line {number + 1} has no rhyme: no word fits."
        return ""

    def _answered(self, lines: list[str], number: int) -> list[str]:
        return [last_word(lines[other]) for other in self.partners[number] if lines[other]]

    def _endings(self, number: int) -> NDArray[np.bool_]:
        final = self.hidden[number].get(-1)
        return self.lexicon.last == final if final else np.ones_like(self.lexicon.leaning)

    def _costs(self, near: list[str]) -> NDArray[np.floating]:
        lexicon = self.lexicon
        used = lexicon.rows_of(WORD.findall(plain(" ".join(near)))) & ~lexicon.small
        opened = lexicon.is_head & lexicon.rows_of([plain(line.split()[0]) for line in near])
        padding = 0.2 * lexicon.small + 2.5 * (
            lexicon.possessive | lexicon.rows_of(PADDING + ASIDES)
        )
        return (
            REPEATED * (used + 1.5 * opened)
            + padding
            + APT * (2 - self.aptness).clip(0) * ~lexicon.small / 2
        )

    def _prospects(
        self, fresh: NDArray[np.bool_], partners: list[int]
    ) -> tuple[NDArray[np.bool_], NDArray[np.floating]]:
        """Which endings can be answered, and their cost: least if many apt words answer them."""
        lexicon = self.lexicon
        everyday = fresh & ~lexicon.is_head & (lexicon.word < EVERYDAY) & (lexicon.rhymes > 0)
        worth = np.exp(APT * self.aptness) * np.minimum(1, 2000 / (lexicon.word + 1))

        def answers(weights: Any) -> NDArray[np.floating]:
            families = [
                np.bincount(
                    lexicon.rhymes,
                    weights * (everyday & self._endings(other)),
                    len(lexicon.rhyme_numbers),
                )
                for other in partners
            ]
            return np.min(families, axis=0)[lexicon.rhymes] - weights

        scarcity = 1.5 * np.log(15 / answers(worth).clip(0.5, 15))
        return answers(1) >= len(partners), scarcity
