"""Telling whether two sightings, in any corpus or in AcrostID, are of one acrostic."""

import re
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from itertools import pairwise
from typing import Generic, NamedTuple, NotRequired, Protocol, TypedDict, TypeVar

from annotation.dataset.acrostid import patterns_of
from annotation.dataset.schema import work_of
from annotation.locating import letters_shared
from annotation.passages import Passage, text_of
from detection.evaluation.acrostid import Label, page_title
from detection.patterns import pattern_named

OPENING = 12  # letters, by which a line is known in another copy of its page
SETTING = 4  # lines on either side, by which a text is known under another title


class Trace(TypedDict):
    """What is stored of an acrostic to know it again. Without `marks`, its place is unknown."""

    page: str
    book: str  # what must lie in one split
    family: str  # of its pattern
    letters: str
    marks: list[int]  # one for each cell, the same in any copy of the page
    version: str  # the digest of the text, through which `lines` count
    lines: list[int]  # the first and the last
    setting: NotRequired[list[int]]  # marks of the lines around it
    endings: NotRequired[list[int]]  # marks of the ends of its own first lines


class Likeness(NamedTuple):
    """The letters that two have in common, as a share of each."""

    of_longer: float = 0.0
    of_shorter: float = 0.0

    def same(self, *, strictly: bool = False) -> bool:
        """Unless `strictly`, one may be only a part of the other."""
        return (self.of_longer if strictly else self.of_shorter) > 0.5


def trace_of_label(label: Label) -> Trace:
    return Trace(
        page=page_title(label.page),
        book=work_of(page_title(label.page)).casefold(),
        family=_family(patterns_of(label.types)[0][0]),
        letters=label.acrostic,
        marks=[],
        version="",
        lines=[],
    )


def trace_of_passage(passage: Passage) -> Trace:
    texts = {line["number"]: text_of(line) for line in passage["lines"]}
    source, page = passage["source"], page_title(passage["document"])
    # A wiki page names its book, whatever the reader or the owner has called the work.
    on_wiki = work_of(page) != page or "/wiki" in source["url"]
    body = [line["number"] for line in passage["lines"] if "heading" not in line["classes"]]
    above = [number for number in body if number < passage["first_line"]][-SETTING:]
    below = [number for number in body if number > passage["last_line"]][:SETTING]
    own = [texts[n] for n in body if passage["first_line"] <= n <= passage["last_line"]]
    return Trace(
        page=page,
        book=work_of(page if on_wiki else page_title(passage["title"])).casefold(),
        family=_family(passage["pattern"]),
        letters=passage["letters"],
        marks=[_mark(texts[line], column) for line, column, _ in source["cells"]],
        version=source["text_version"],
        lines=[passage["first_line"], passage["last_line"]],
        setting=[_mark(texts[number], 0) for number in above + below],
        endings=[_mark(text, len(text)) for text in own[: 2 * SETTING]],
    )


class Span(Protocol):
    document: str
    pattern: str
    letters: str
    cells: list[list[int]]
    quotation: list[tuple[int, str]]
    quoted_cells: list[list[int]] | None


def trace_of_span(span: Span) -> Trace:
    """Of a candidate, without loading its work. Good for seeking a row, but not for making one."""
    texts = dict(span.quotation)
    return Trace(
        page=page_title(span.document),
        book="",
        family=_family(span.pattern),
        letters=span.letters,
        marks=[_mark(texts[line], column) for line, column, _ in span.quoted_cells or span.cells],
        version="",
        lines=[],
    )


def _family(pattern: str) -> str:
    return pattern_named(pattern).family or pattern


def _mark(text: str, column: int) -> int:
    # Marks are stored, so they do not use the readers' spelling, which may improve.
    def bare(part: str) -> str:
        return re.sub(r"[\W\d_]", "", unicodedata.normalize("NFKD", part).casefold())

    around = bare(text[:column][-5 * OPENING :])[-OPENING:], bare(text[column:][: 5 * OPENING])
    return zlib.crc32(f"{around[0]}|{around[1][:OPENING]}".encode())


def likeness(one: Trace, other: Trace) -> Likeness:
    if apart(one, other):  # a page may print its lines twice
        return Likeness()
    if one["marks"] and other["marks"]:
        marks = set(one["marks"]), set(other["marks"])
        shared, (shorter, longer) = len(marks[0] & marks[1]), sorted(map(len, marks))
        in_step = len(set(pairwise(one["marks"])) & set(pairwise(other["marks"])))
    else:
        shared, shorter, longer = letters_shared(one["letters"], other["letters"])
        in_step = shared
    # Where each verse is printed on two lines, another pattern takes the same letters in the same
    # steps. Every second letter of an acrostic, or its letters upwards, are something else.
    akin = one["family"] == other["family"] or in_step > longer / 2
    return Likeness(shared / longer, shared / shorter) if akin and shared else Likeness()


def apart(one: Trace, other: Trace) -> bool:
    """Certainly in different lines of one text."""
    if not one["version"] or one["version"] != other["version"]:
        return False
    return one["lines"][0] > other["lines"][1] or other["lines"][0] > one["lines"][1]


def same_setting(one: Trace, other: Trace) -> bool:
    """As it is in the same text, and is not where another book reprints the poem."""
    if "endings" not in one or "endings" not in other:
        return False
    in_order = (set(pairwise([0, *trace["endings"]])) for trace in (one, other))
    return _alike(set(one["setting"]), set(other["setting"])) and _alike(*in_order)


def _alike(these: Set[object], those: Set[object]) -> bool:
    return these == those or 2 * len(these & those) > max(len(these), len(those))


class Traced(Protocol):
    trace: Trace


Row = TypeVar("Row", bound=Traced)


class TraceIndex(Generic[Row]):
    """The rows of a dataset, arranged so that a sighting meets only those it may belong to."""

    def __init__(self, rows: Iterable[Row] = ()) -> None:
        self._rows: list[Row] = []
        self._on_page: dict[str, list[int]] = defaultdict(list)
        self._unplaced: dict[str, list[int]] = defaultdict(list)
        self._marked: dict[int, list[int]] = defaultdict(list)
        for row in rows:
            self.add(row)

    def add(self, row: Row) -> None:
        """Also after its trace has changed."""
        page, marks = row.trace["page"], row.trace["marks"]
        self._on_page[page].append(len(self._rows))
        for mark in set(marks):
            self._marked[mark].append(len(self._rows))
        if not marks:
            self._unplaced[page].append(len(self._rows))
        self._rows.append(row)

    def find(
        self, trace: Trace, *, strictly: bool = False, among: Callable[[Row], bool] = bool
    ) -> Row | None:
        """The row most like it, if any is the same acrostic; of equals, the first."""
        page = trace["page"]
        near: Iterable[int] = self._on_page.get(page, ())
        if trace["marks"]:
            near = self._sharing_marks(trace).union(self._unplaced.get(page, ()))
        return self._best(trace, near, strictly, lambda r: r.trace["page"] == page and among(r))

    def find_retitled(self, trace: Trace, *, among: Callable[[Row], bool] = bool) -> Row | None:
        """As `find`, in the same text under any title."""
        near = self._sharing_marks(trace)
        return self._best(trace, near, False, lambda r: same_setting(trace, r.trace) and among(r))

    def _sharing_marks(self, trace: Trace) -> set[int]:
        return {at for mark in trace["marks"] for at in self._marked.get(mark, ())}

    def _best(
        self, trace: Trace, near: Iterable[int], strictly: bool, among: Callable[[Row], bool]
    ) -> Row | None:
        rows = filter(among, (self._rows[at] for at in sorted(near)))
        scored = ((likeness(trace, row.trace), row) for row in rows)
        same = [pair for pair in scored if pair[0].same(strictly=strictly)]
        return max(same, key=lambda pair: pair[0])[1] if same else None


def senior(ids: Sequence[str], releases: Mapping[str, Sequence[int]]) -> str:
    """Of the ids of one acrostic, that in the latest release, and then that first released."""
    return max(ids, key=lambda id: (max(r := releases.get(id) or [0]), -min(r)))
