"""How often chance would spell some letters by any of the rules that a scholar may combine."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from corpora.text.letters import bare, fold
from detection.paths.grid import Row
from detection.paths.rules import DIRECTIONS, LONGEST_STEP, kinds_of_rule, unit_of

Shares = Mapping[str, float]

REACH = 64  # characters from either end of a line, within which any unit lies
MOST_LETTERS = 3  # of a unit that may run on into the next word
LEAST = 1e-300  # the chance of a long text is too small for a float, but is not none


class RuleOdds(NamedTuple):
    expected: float  # summed over all the rules
    rules: int
    lines: int  # of the work
    sampled: int  # lines from which the chances were taken


def rule_odds(letters: str, sample: Sequence[Row], lines: int, language: str) -> RuleOdds:
    """For a work of so many `lines`, each drawn at random from the sample.

    Two rules may take the very same letters, and both count, so it errs on the side of chance.
    """
    sought, rules, expected = fold(letters), list(kinds_of_rule()), 0.0
    taken: dict[tuple[str, bool], list[str]] = {
        (rule.unit, end): [] for rule in rules for end in rule.turns[0]
    }
    for row in map(_ends, sample):
        cells = row.cells
        for (unit, from_end), texts in taken.items():
            texts.append(
                fold("".join(map(row.text_of, unit_of(row.text, cells, unit, from_end, language))))
            )
    for rule in rules:
        shares = []
        for ends in rule.turns:
            counts = Counter(map("".join, zip(*(taken[rule.unit, e] for e in ends), strict=True)))
            shares.append(
                {text: n / len(sample) for text, n in counts.items() if text and text in sought}
            )
        for count, chance in _chances(sought, shares).items():
            places = (max(0, lines - (count - 1) * step) for step in range(1, LONGEST_STEP + 1))
            # One line is the same at any step and in either direction.
            expected += chance * (sum(places) * len(DIRECTIONS) if count > 1 else lines)
    return RuleOdds(
        max(expected, LEAST), len(rules) * LONGEST_STEP * len(DIRECTIONS), lines, len(sample)
    )


def _ends(row: Row) -> Row:
    """Without the words in the middle, which no unit reaches."""
    text = row.text
    words = (f"{text[:REACH]} {text[-REACH:]}" if len(text) > 2 * REACH else text).split(" ")
    first, last = _enough(words), len(words) - _enough(words[::-1])
    return row._replace(text=" ".join(words[:first] + words[max(first, last) :]))


def _enough(words: list[str]) -> int:
    """How many of them hold the letters of any unit."""
    counts = accumulate(len(bare(word)) for word in words)
    return next((n for n, count in enumerate(counts, 1) if count >= MOST_LETTERS), len(words))


def _chances(sought: str, shares: Sequence[Shares]) -> dict[int, float]:
    """That so many lines spell it. Odd and even lines each have their own shares."""
    sizes = {len(text) for each in shares for text in each}
    reached, chances, count = {0: 1.0}, {}, 0
    while reached:
        further: dict[int, float] = defaultdict(float)
        for at, chance in reached.items():
            for size in sizes:
                if at + size <= len(sought) and (
                    share := shares[count % 2].get(sought[at : at + size])
                ):
                    further[at + size] += chance * share
        count += 1
        if whole := further.pop(len(sought), 0.0):
            chances[count] = whole
        reached = {at: chance for at, chance in further.items() if chance}
    return chances
