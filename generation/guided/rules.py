"""Which tokens may come next in a line, so that every line that is begun can be finished."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from generation.guided.lexicon import MOST_TOKENS, Lexicon

Rows = NDArray[np.intp]
Costs = NDArray[np.float32]  # of each token, in log-probability; infinite if it is not allowed
REPEATED_IN_LINE = 6.0
REPEATED_PAIR = 2.0
COMMA = 1.5  # or every line would have one
UNFINISHED = 0.7  # for a token that has still to become a word


class Draft(NamedTuple):
    """A line part-way through."""

    text: str = ""  # its finished words
    syllables: int = 0
    rows: Rows = np.empty(0, dtype=np.intp)  # the words that the last tokens may be beginning
    depth: int = 0  # how many tokens of such a word are written
    used: tuple[int, ...] = ()  # the first tokens of its words, but for the small ones


class Rules:
    def __init__(
        self,
        lexicon: Lexicon,
        initial: str,
        endings: NDArray[np.bool_],
        syllables: range,
        costs: NDArray[np.floating],
        ending_costs: NDArray[np.floating],
        poem: list[int],
        last: bool,
    ) -> None:
        """Costs are by row of the lexicon; `poem` is the tokens whose phrases to avoid."""
        self.poem = np.array(poem, dtype=np.intp)
        self.lexicon, self.endings, self.syllables = lexicon, endings, syllables
        self.costs, self.ending_costs = costs, ending_costs
        # The poem ends with its sentence. Another line may run on, with no stop.
        stops = lexicon.stops
        self.stops = {mark: stops[mark] for mark in ".!"} if last else stops | {"": lexicon.newline}
        spelt = lexicon.sizes <= MOST_TOKENS
        self.heads = spelt & lexicon.is_head & ((lexicon.first == initial) | (not initial))
        self.others = spelt & ~lexicon.is_head
        self.room = syllables[-1] - lexicon.syllables[endings & self.others].min(initial=99)
        self._firsts: dict[tuple[int, bool], Costs] = {}

    def choices(self, draft: Draft, closing: bool) -> Costs:
        """Of the tokens that go on with the line or, if `closing`, that lead to its last word."""
        lexicon = self.lexicon
        paid = self.costs[draft.rows].min() if draft.depth else 0
        if (ready := self._finish_word(draft)) is None:
            costs = np.full(lexicon.token_count, np.inf, np.float32)
        else:
            owed = (self.costs[self._whole_word(draft)] - paid).sum()
            costs = self._first_tokens(ready.syllables, closing) + np.float32(owed)
            costs[list(ready.used)] += REPEATED_IN_LINE
            if draft.depth:
                last = lexicon.tokens[draft.rows[0], draft.depth - 1]
                costs[self.poem[1:][self.poem[:-1] == last]] += REPEATED_PAIR
                # A later comma would be meant as the end of the line.
                if not closing and ready.syllables < self.syllables[0] and "," not in draft.text:
                    costs[lexicon.stops[","]] = owed + COMMA
        longer = draft.rows[lexicon.sizes[draft.rows] > draft.depth]
        longer = longer[self._fit(longer, draft.syllables, closing)]
        # A word that is dearer than its beginning, such as a possessive, pays the rest.
        self._offer(costs, longer, draft.depth, closing, -paid)
        return costs

    def advance(self, draft: Draft, token: int) -> Draft:
        lexicon = self.lexicon
        longer = draft.rows[lexicon.sizes[draft.rows] > draft.depth]
        if len(longer) and len(rows := longer[lexicon.tokens[longer, draft.depth] == token]):
            return draft._replace(rows=rows, depth=draft.depth + 1)
        ready = self._finish_word(draft)
        assert ready is not None
        if token == lexicon.stops[","]:
            return ready._replace(text=f"{ready.text},")
        rows = np.flatnonzero(lexicon.tokens[:, 0] == token)
        rows = rows[(self.others if ready.syllables else self.heads)[rows]]
        fit = self._fit(rows, ready.syllables, False) | self._fit(rows, ready.syllables, True)
        return ready._replace(rows=rows[fit], depth=1)

    def finish(self, draft: Draft) -> tuple[str, float] | None:
        """The text and the cost of its last word, if the line may end here."""
        row = self._whole_word(draft)
        if len(row) and self._fit(row, draft.syllables, closing=True)[0]:
            return draft.text + self.lexicon.texts[row[0]], self.ending_costs[row[0]]
        return None

    def _whole_word(self, draft: Draft) -> Rows:
        return draft.rows[self.lexicon.sizes[draft.rows] == draft.depth][:1]

    def _finish_word(self, draft: Draft) -> Draft | None:
        if not draft.depth:
            return draft
        for row in self._whole_word(draft):
            lexicon = self.lexicon
            used = draft.used if lexicon.small[row] else (*draft.used, lexicon.tokens[row, 0])
            syllables = draft.syllables + lexicon.syllables[row]
            return Draft(draft.text + lexicon.texts[row], syllables, used=used)
        return None

    def _fit(self, rows: Rows, syllables: int, closing: bool) -> NDArray[np.bool_]:
        total = syllables + self.lexicon.syllables[rows]
        if closing:
            return self.endings[rows] & (total >= self.syllables[0]) & (total <= self.syllables[-1])
        return total <= self.room

    def _first_tokens(self, syllables: int, closing: bool) -> Costs:
        if (syllables, closing) not in self._firsts:
            rows = np.flatnonzero(self.others if syllables else self.heads)
            rows = rows[self._fit(rows, syllables, closing)]
            costs = np.full(self.lexicon.token_count, np.inf, np.float32)
            self._offer(costs, rows, 0, closing, self.ending_costs[rows] if closing else 0)
            self._firsts[syllables, closing] = costs
        return self._firsts[syllables, closing]

    def _offer(self, costs: Costs, rows: Rows, depth: int, closing: bool, more: ArrayLike) -> None:
        """Each token costs what the cheapest word that it leads to costs."""
        if len(rows):
            unfinished = UNFINISHED * (1 + closing) * (self.lexicon.sizes[rows] > depth + 1)
            prices = (unfinished + self.costs[rows] + more).astype(np.float32)
            np.minimum.at(costs, self.lexicon.tokens[rows, depth], prices)
