"""From paths to works, in one process or on every core."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from acrostica.errors import Refusal
from acrostica.parallel import map_in_order
from acrostica.scratch import scratch_folder
from corpora import formats
from corpora.formats import Portion
from corpora.intake import find_sources
from corpora.omissions import Account
from corpora.source import Report, Source
from corpora.text.language import set_languages
from corpora.work import LINE, Work

# Raise it whenever a reader would give other lines for the same source.
READER_VERSION = 3

BATCH = 7 << 20  # bytes of text that a worker takes at a time

T = TypeVar("T")
Progress = Callable[[int, int], None]  # bytes done, and about how many there are


class Reading(NamedTuple):
    """Works, with the files that they came from. A large file gives several readings."""

    sources: Sequence[Source]
    works: list[Work]


def read_text(text: str, title: str, language: str = "") -> Work:
    """A pasted poem."""
    work, _ = formats.load("plain").read_string(text, key=title, title=title)
    _finish([work], language)
    return work


def read_works(paths: Iterable[str | Path], report: Report, language: str = "") -> Iterator[Work]:
    for works in map_works(paths, list, report, language=language, workers=1):
        yield from works


def map_works(
    paths: Iterable[str | Path],
    function: Callable[[list[Work]], T],
    report: Report,
    *,
    language: str = "",
    workers: int | None = None,
    progress: Progress | None = None,
    fork: bool = True,
) -> Iterator[T]:
    """Call `function` on batches of works and yield its results in a fixed order."""
    with scratch_folder() as scratch:
        yield from map_sources(
            find_sources(paths, scratch, report),
            partial(on_works, function),
            report,
            language=language,
            workers=workers,
            progress=progress,
            fork=fork,
        )


def map_sources(
    sources: Sequence[Source],
    function: Callable[[list[Reading]], T],
    report: Report,
    *,
    language: str = "",
    workers: int | None = None,
    progress: Progress | None = None,
    fork: bool = True,
) -> Iterator[T]:
    """Like `map_works`, for a caller that needs to know where each work came from.

    Pass `fork=False` from a process that has threads or database connections; `function` must
    then be picklable.
    """
    total = sum(source.unpacked_size for source in sources)
    done = 0
    with scratch_folder() as scratch:
        batches = _batches(_portions(sources, scratch, report), total)
        task = partial(_read_batch, function, language)
        for results, size, found in map_in_order(task, batches, workers=workers, fork=fork):
            report.merge(found)
            done += size
            if progress:
                progress(done, max(done + 1, total))
            yield from results
    if progress and done:
        progress(done, done)


@dataclass(frozen=True, slots=True)
class _WholeFile:
    format: str
    sources: tuple[Source]
    size: int

    def read(self, report: Report) -> Iterator[Work]:
        return formats.load(self.format).read(self.sources[0], report)


@dataclass(frozen=True, slots=True)
class _Folder:
    format: str
    sources: Sequence[Source]
    size: int

    def read(self, report: Report) -> Iterator[Work]:
        return formats.load(self.format).read_pages(self.sources, report)


def _page_order(source: Source) -> list[object]:
    """Page 9 comes before page 10."""
    parts = re.split(r"([0-9]{1,18})", source.name.lower())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def _portions(sources: Sequence[Source], scratch: Path, report: Report) -> Iterator[Portion]:
    together: dict[str, list[Source]] = {}
    folders: dict[tuple[str, object], list[Source]] = {}
    for source in sources:
        with report.attempt(source):
            name = formats.format_of(source)
            if hasattr(formats.load(name), "divide"):
                together.setdefault(name, []).append(source)
            elif hasattr(formats.load(name), "read_pages"):
                folders.setdefault((name, source.plain_name.parent), []).append(source)
            else:
                yield _WholeFile(name, (source,), source.size)
    for (name, _), pages in folders.items():
        yield _Folder(name, sorted(pages, key=_page_order), sum(page.size for page in pages))
    for name, group in together.items():
        with report.attempt(group[0]):
            yield from formats.load(name).divide(group, scratch, report)


def _batches(portions: Iterable[Portion], left: int) -> Iterator[list[Portion]]:
    # The first batch is small, because it may be read before the workers start; the last ones,
    # so that the workers finish together.
    batch, room = [], BATCH // 8
    for portion in portions:
        batch.append(portion)
        room, left = room - portion.size, left - portion.size
        if room <= 0:
            yield batch
            batch, room = [], min(max(left // 3, BATCH // 4), BATCH) if left > 0 else BATCH
    if batch:
        yield batch


def _read_batch(
    function: Callable[[list[Reading]], T], language: str, batch: list[Portion]
) -> tuple[list[T], int, Report]:
    report, readings = Report(), []
    for portion in batch:
        with report.attempt(portion.sources[0]):
            try:
                works = [work for work in portion.read(report) if work.table]
            except Refusal:
                raise
            except (MemoryError, RecursionError) as error:
                raise Refusal("The file is too large or too deeply nested to read.") from error
            except Exception as error:  # one strange file must not cost a long import
                raise Refusal(f"The reader failed on it, with {error!r}.") from error
            _finish(works, language)
            _count_kept(works, report.account(portion.sources[0].name))
            if works:
                readings.append(Reading(portion.sources, works))
    results = [function(readings)] if readings else []
    return results, sum(portion.size for portion in batch), report


def _finish(works: list[Work], language: str) -> None:
    from corpora.layout.mending import mend  # loads Numba

    for work in works:
        mend(work)
    set_languages(works, language)


def _count_kept(works: list[Work], account: Account) -> None:
    rows = np.frombuffer(b"".join([work.table for work in works]), LINE)
    account.lines += len(rows)
    account.kept += int((rows["end"] - rows["start"]).sum())


def on_works(function: Callable[[list[Work]], T], readings: list[Reading]) -> T:
    return function([work for reading in readings for work in reading.works])
