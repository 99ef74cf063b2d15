"""Gives back to each verse the words for which its column had no room."""

from collections import Counter
from itertools import pairwise

from corpora.formats.printed.page import FEWEST, Page, Placed, columns_of


def join_turned(pages: list[Page]) -> None:
    columns = [(page, column) for page in pages for column in columns_of(page.lines)]
    at_margin = _turned_at_margin([column for _, column in columns])
    for page in pages:
        page.lines = []
    last: Placed | None = None
    room = 0.0  # after the last row of the column before
    for page, column in columns:
        edge = max(line.right for line in column)
        turned = _turned_among_capitals(column, [room, *(edge - line.right for line in column)])
        for n, line in enumerate(column):
            if last and (n in turned or id(line) in at_margin):
                divided = last.text.endswith("-") and line.text[0].islower()
                last.text = (last.text[:-1] if divided else f"{last.text} ") + line.text
                last.rows, last.number = last.rows + (n > 0), last.number or line.number
            else:
                page.lines.append(last := line)
        room = edge - column[-1].right


def _turned_among_capitals(column: list[Placed], rooms: list[float]) -> set[int]:
    margin = min(line.left for line in column)
    longest = 0.7 * (max(line.right for line in column) - margin)

    def is_remnant(n: int) -> bool:
        return column[n].right - column[n].left < longest and not _would_fit(column[n], rooms[n])

    small = [n for n, line in enumerate(column) if line.text[0].islower()]
    turned = set(filter(is_remnant, small))
    # In prose, and in verse without capitals, many a row in small letters is no remnant.
    if len(turned) < 0.85 * len(small):
        return set()
    # A remnant may begin with a name, and is then known by the others' indent.
    hanging = {round(column[n].left) for n in turned if column[n].left > margin + 3}
    indented = (n for n, line in enumerate(column) if round(line.left) in hanging)
    return turned.union(filter(is_remnant, indented)) if len(turned) > 2 else turned


def _turned_at_margin(columns: list[list[Placed]]) -> set[int]:
    """The `id` of each short row after a full one, if such rows are far rarer elsewhere."""
    measure = max((line.right - line.left for column in columns for line in column), default=0)
    rows: Counter[bool] = Counter()  # by whether the row above is full
    short: dict[bool, list[Placed]] = {False: [], True: []}
    for column in columns:
        pairs = list(pairwise(column))
        full = [not _would_fit(below, measure - line.right + line.left) for line, below in pairs]
        for n, (line, below) in enumerate(pairs):
            in_prose = full[n] and any(full[max(n - 1, 0) : n] + full[n + 1 : n + 2])
            if not in_prose and below.base - line.base < 2 * below.size:
                rows[full[n]] += 1
                if below.text[0].islower() and below.right - below.left < measure / 3:
                    short[full[n]].append(below)
    remnants = short[True]
    telling = len(remnants) * rows[False] > 4 * len(short[False]) * rows[True]
    return set(map(id, remnants)) if telling and len(remnants) >= FEWEST else set()


def _would_fit(line: Placed, room: float) -> bool:
    """Whether its first word could have stood in the `room` at the end of the row above."""
    letters = len(line.text.partition(" ")[0]) + 2
    return room >= letters * (line.right - line.left) / len(line.text)
