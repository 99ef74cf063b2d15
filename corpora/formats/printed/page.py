"""Pages of placed lines, and the rows that they give the classifier."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from operator import attrgetter
from statistics import median

from corpora.layout.draft import Draft
from corpora.layout.hints import Look, Style

FEWEST = 8  # rows, to judge a column by
RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


@dataclass(slots=True)
class Placed:
    """A line, in any unit, measured from the top left corner of its page."""

    text: str
    left: float
    right: float
    base: float
    size: float  # of its type
    looks: Look = Look.NONE
    style: Style = Style.OPEN
    rows: int = 1  # that it takes up, from `base` downwards
    number: str = ""  # in the margin beside it

    def __reduce__(self) -> tuple[type["Placed"], tuple[object, ...]]:
        """Several times as quick to pickle as the default for slots."""
        return Placed, _FIELDS(self)


_FIELDS = attrgetter(*Placed.__slots__)


@dataclass(slots=True)
class Page:
    lines: list[Placed]  # in reading order
    label: str = ""  # its printed number
    initials: list[Placed] = field(default_factory=list)  # drop capitals, each as tall as `size`


def runs_leftwards(text: str) -> bool:
    return bool(RIGHT_TO_LEFT.search(text)) and (
        2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))
    )


def mirror_if_leftwards(page: Page) -> None:
    """So that in Hebrew too a line begins at `left`, and the first column is the leftmost."""
    if runs_leftwards("".join([line.text for line in page.lines])):
        for line in page.lines:
            line.left, line.right = -line.right, -line.left


def body_size(pages: list[Page]) -> float:
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            sizes[round(line.size, 1)] += len(line.text)
    return max(sizes.most_common(1)[0][0], 0.1) if sizes else 1


def usual_pitch(pages: list[Page]) -> float:
    """How far one line lies below the last."""
    steps = sorted(
        (below.base - line.base) / line.rows
        for page in pages
        for line, below in pairwise(page.lines)
        if below.base - line.base > 0.5 * line.size
    )
    return steps[len(steps) // 3] if steps else 1


def join_initials(page: Page) -> None:
    """Give each drop capital to the highest line that stands beside it."""
    for initial in page.initials:
        width = initial.right - initial.left
        beside = [
            line
            for line in page.lines
            if -0.3 * line.size < initial.base - line.base < initial.size - 0.2 * line.size
            and -0.6 * width < line.left - initial.right < 3 * line.size
        ]
        if beside:
            first = min(beside, key=lambda line: line.base)
            first.text, first.looks = initial.text + first.text, first.looks | Look.SET_OFF
            for line in beside:
                line.left = initial.left
        else:
            page.lines.insert(sum(line.base < initial.base for line in page.lines), initial)


def mark_unwrapped(pages: list[Page]) -> None:
    """Where the prose is justified, a ragged column has the lines that its writer made."""
    columns = [rows for page in pages for rows in columns_of(page.lines) if len(rows) >= FEWEST]
    flush = [_flush(column) for column in columns]
    if sum(sum(rows) > 0.7 * len(rows) for rows in flush) <= len(flush) / 10:
        return
    for column, rows in zip(columns, flush, strict=True):
        for n, line in enumerate(column if sum(rows) < 0.4 * len(rows) else ()):
            near = rows[max(n - 2, 0) : n + 2]
            in_paragraph = any(map(all, pairwise(near)))
            if line.style == Style.OPEN and not in_paragraph:
                line.style = Style.UNWRAPPED


def _flush(column: list[Placed]) -> list[bool]:
    edge = max(line.right for line in column)
    return [edge - line.right < 0.6 * line.size for line in column]


def write(pages: list[Page], draft: Draft) -> None:
    usual = usual_pitch(pages)
    feet = [max(line.base for line in page.lines) for page in pages if page.lines]
    foot = sorted(feet)[3 * len(feet) // 4] if feet else 0
    gap = 0
    for page in pages:
        for column in columns_of(page.lines):
            margin = min(line.left for line in column)
            middle = (margin + max(line.right for line in column)) / 2
            letter = median((line.right - line.left) / len(line.text) for line in column) or 1
            edges = Counter(round(line.left / letter) for line in column)
            centred = [abs((line.left + line.right) / 2 - middle) < letter for line in column]
            all_centred = sum(centred) > 0.8 * len(column) and max(edges.values()) < len(column) / 2
            above, own, pitch = column[0].base, _own_pitch(column, usual), usual
            for line, in_middle in zip(column, centred, strict=True):
                gap += min(max(int((line.base - above) / pitch - 0.35), 0), 4)
                for _ in range(gap):
                    draft.add("")
                indent, looks = round((line.left - margin) / letter), line.looks
                if all_centred:
                    indent = 0  # and that it is centred marks no title
                elif in_middle and indent > 6 and edges[round(line.left / letter)] == 1:
                    looks |= Look.CENTRED
                draft.add(
                    line.text,
                    line.style,
                    looks=looks,
                    indent=indent,
                    page=page.label,
                    number=line.number,
                )
                pitch = usual if looks & Look.STRONG else own  # the space under a title is a gap
                above, gap = line.base + (line.rows - 1) * pitch, 0
            # A poem that reaches the foot runs on; one that stops well short of it has ended.
            short = (foot - above) / pitch
            gap = 4 if short > 8 else int(short > 1.5)


def _own_pitch(column: list[Placed], usual: float) -> float:
    """Verse may be spaced more widely than the prose of its book."""
    steps = sorted((below.base - line.base) / line.rows for line, below in pairwise(column))
    if len(steps) < FEWEST or steps[1] > 2.4 * column[-1].size:
        return usual
    return max(steps[1], usual)


def columns_of(lines: list[Placed]) -> list[list[Placed]]:
    columns: list[list[Placed]] = []
    for index, line in enumerate(lines):
        if not index or line.base < lines[index - 1].base - 2 * line.size:
            columns.append([])
        columns[-1].append(line)
    return columns
