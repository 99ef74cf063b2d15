"""Keeps the rows of a work, and the copies of an acrostic, on one side of train, dev and test."""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from annotation.dataset.schema import split_of
from annotation.identity import Trace
from corpora.text.letters import fold

NO_SPLIT = "none"  # its work was released in one split, and a copy of it in another
RUN = 3  # successive lines in common, which make two acrostics copies
# So many letters do so too, in any spelling of the lines; fewer, where the lines are unknown.
TELLING, TELLING_UNLOCATED = 12, 8


class Member(NamedTuple):
    """A row. `split` is the one in which it was released, if it was."""

    id: str
    split: str
    trace: Trace
    works: Iterable[Hashable] = ()  # in which it was found, whatever their titles now


class Splits(NamedTuple):
    new: dict[str, str]  # for each row that was never released
    leaking: list[str]  # rows that were released in another split than a copy of theirs


def assign_splits(members: Iterable[Member]) -> Splits:
    """Where not all ties can hold, those of the earlier members do. Released ones come first."""
    groups = _Groups()
    rows: list[tuple[str, str, list[int]]] = []
    in_work: dict[Hashable, int] = {}
    for row, (id, split, trace, works) in enumerate(members):
        groups.add("" if split == NO_SPLIT else split, trace["book"])
        for work in (trace["book"], *works):
            groups.join(in_work.setdefault(work, row), row)
        rows.append((id, split, [] if split == NO_SPLIT else list(_signs(trace))))
    first_copy: dict[int, int] = {}
    torn = set()
    for row, (_, _, signs) in enumerate(rows):
        if not all(groups.join(first_copy[sign], row) for sign in signs if sign in first_copy):
            torn.add(row)
        else:
            first_copy |= {sign: row for sign in signs if sign not in first_copy}
    new = {
        id: NO_SPLIT if row in torn else groups.split(row)
        for row, (id, split, _) in enumerate(rows)
        if not split
    }
    return Splits(new, sorted(rows[row][0] for row in torn if rows[row][1]))


def _signs(trace: Trace) -> Iterator[int]:
    """What it shares with a copy of itself, or of a part of itself."""
    marks, letters = trace["marks"], fold(trace["letters"])
    runs = (frozenset(marks[at : at + RUN]) for at in range(max(len(marks) - RUN, 0) + 1))
    yield from (hash(run) for run in runs if len(run) == min(RUN, len(marks)) > 1)
    is_alphabet = trace["family"] == "abecedarian" or letters.lower().startswith("abc")
    if len(letters) >= (TELLING if marks else TELLING_UNLOCATED) and not is_alphabet:
        yield hash(letters)


class _Groups:
    """Rows that must share a split, each group led by its first."""

    def __init__(self) -> None:
        self._leaders: list[int] = []
        self._splits: list[str] = []
        self._books: list[str] = []

    def add(self, split: str, book: str) -> None:
        self._leaders.append(len(self._leaders))
        self._splits.append(split)
        self._books.append(book)

    def join(self, one: int, other: int) -> bool:
        """Unless they have been released in different splits."""
        first, second = sorted((self._leader(one), self._leader(other)))
        if len(released := {self._splits[first], self._splits[second]} - {""}) > 1:
            return False
        self._leaders[second], self._splits[first] = first, max(released, default="")
        return True

    def split(self, row: int) -> str:
        leader = self._leader(row)
        return self._splits[leader] or split_of(self._books[leader])

    def _leader(self, row: int) -> int:
        leaders = self._leaders
        while leaders[row] != row:
            leaders[row] = leaders[leaders[row]]
            row = leaders[row]
        return row
