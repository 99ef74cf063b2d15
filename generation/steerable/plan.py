"""Turn a brief into the controls of each line."""

from random import Random

from acrostica.errors import Refusal
from generation.brief import Brief, plain
from generation.steerable.vocabulary import LONGEST, RHYME_OF, Controls, Vocabulary
from generation.verse import split_line

LENGTH = {"zh": 7, "en": 8}
SCHEME = {"zh": "ABCB", "en": "AA"}


def plan_lines(brief: Brief, vocabulary: Vocabulary, random: Random) -> list[Controls]:
    hidden = brief.hidden()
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
