"""Warning of a text that does not look like the language that the user named."""

from collections.abc import Iterator, Sequence

from corpora.work import Work
from detection.languages import name_of
from detection.languages.letters import WORD
from detection.languages.model import Shares

SAMPLE, EVERY = 1200, 1_500_000  # bytes


def mismatches(works: Sequence[Work], common: Shares, code: str) -> Iterator[str]:
    """The detector is slow to load, so it sees only samples that lack the common words."""
    usual, unseen = sum(common.values()), EVERY
    few = sum(len(work.text) for work in works) < EVERY and len(works) < 100
    for work in works:
        unseen += len(work.text)
        if unseen >= EVERY or few:
            middle = max(0, (len(work.text) - SAMPLE) // 2)
            sample = work.text[middle : middle + SAMPLE].decode(errors="ignore").lower()
            words, unseen = WORD.findall(sample), 0
            if len(words) >= 20 and sum(map(common.__contains__, words)) < 0.4 * usual * len(words):
                from corpora.language import detect

                if (seen := detect(work)) and seen != code:
                    yield (
                        f"{work.title} looks like {name_of(seen)}, "
                        f"but is ranked as {name_of(code)}, as asked."
                    )
