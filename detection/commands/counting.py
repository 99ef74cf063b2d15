"""The options that `census` and `study` share: which words count, and in which texts."""

import sys
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from functools import partial
from typing import Any, TypeVar

from acrostica.errors import Refusal
from corpora.progress import terminal_progress
from corpora.reading import map_works
from corpora.scope import FORMS, TEXTS, Scope
from corpora.source import Report
from corpora.text.authors import resembles
from corpora.text.dates import years_in_words
from corpora.work import Work
from detection.commands.scan import printable
from detection.languages import check_language
from detection.studies.criteria import COMMON, COUNTABLE, MARGIN, NAMES, PLACES, RARITIES, Criteria
from detection.studies.texts import years_written
from detection.wording import language_name

T = TypeVar("T")
NAMED = 30  # authors in a message
WIDEST = 80  # characters of a column


def add_counting_options(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="files, folders or archives")
    parser.add_argument("--language", default="", help="read every work as this, such as la")
    parser.add_argument("--workers", type=int, help="cores to use (default: all)")

    add = parser.add_argument_group("which words count").add_argument
    add("--pattern", default="line", type=str.lower, help=f"one of {', '.join(COUNTABLE)}")
    add("--shortest", type=int, default=Criteria.shortest, metavar="N", help="letters (default: 4)")
    add("--longest", type=int, default=Criteria.longest, metavar="N")
    add("--rarity", choices=RARITIES, default="any", help=f"common: {COMMON} in a million words")
    add("--names", choices=NAMES, default="any")
    add("--place", choices=PLACES, default="any", help="in the poem; edge: opening or closing")
    add("--echo", action="store_true", help=f"a form of the word stands within {MARGIN} lines")

    add = parser.add_argument_group("in which texts").add_argument
    add("--author", action="append", default=[], help="a name or part of one; may be repeated")
    add("--form", choices=FORMS, default="")
    add("--texts", choices=TEXTS, default="")
    add("--only-language", default="", type=str.lower, metavar="CODE", help="skip other works")
    add("--from-year", type=int, metavar="YEAR", help="negative for BC")
    add("--to-year", type=int, metavar="YEAR")


def chosen_criteria(args: Namespace) -> Criteria:
    return Criteria(**{field.name: getattr(args, field.name) for field in fields(Criteria)})


def describe_scope(args: Namespace) -> str:
    years = [
        f"{word} {years_in_words(year)}"
        for word, year in (("from", args.from_year), ("until", args.to_year))
        if year is not None
    ]
    parts = ", ".join(args.author), args.form, args.texts, language_name(args.only_language)
    return "; ".join(filter(None, (*parts, " ".join(years)))) or "all the texts given"


def map_scope(args: Namespace, function: Callable[[list[Work]], T], report: Report) -> Iterator[T]:
    """Call `function` on batches of the works in scope, on every core."""
    if args.workers is not None and args.workers < 1:
        raise Refusal("--workers must be at least 1.")
    if language := args.language.lower():
        check_language(language)
    authors: set[str] = set()
    for result, seen in map_works(
        args.paths,
        partial(_in_scope, args, function),
        report,
        language=language,
        workers=args.workers,
        progress=terminal_progress("Reading"),
    ):
        authors |= seen
        yield result
    if not authors:
        raise Refusal("\n".join([*report.messages(), "No text was found."]))
    for wanted in args.author:
        if not any(resembles(wanted, author) for author in authors):
            names = sorted(filter(None, authors))
            known = f"The authors are: {'; '.join(names[:NAMED])}" + "…" * (len(names) > NAMED)
            raise Refusal(f"No author is called “{wanted}”. {known if names else 'None is named'}.")


def _in_scope(
    args: Namespace, function: Callable[[list[Work]], T], works: list[Work]
) -> tuple[T, set[str]]:
    narrowed = (Scope(form=args.form).narrow(work) for work in works if _wanted(args, work))
    return function(list(filter(None, narrowed))), {work.author for work in works}


def _wanted(args: Namespace, work: Work) -> bool:
    years = years_written(work)
    return (
        (not args.author or any(resembles(name, work.author) for name in args.author))
        and args.texts in ("", "translations" if work.translator else "originals")
        and args.only_language in ("", work.language)
        and (args.from_year is None or (years is not None and years.last >= args.from_year))
        and (args.to_year is None or (years is not None and years.first <= args.to_year))
    )


def check_output(kind: str) -> None:
    if kind == "xlsx" and sys.stdout.isatty():
        raise Refusal("A workbook cannot be shown here: add > FILE.xlsx to the command.")


def write(chunks: Iterable[bytes]) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.writelines(chunks)


def aligned(rows: Sequence[Mapping[str, Any]], left: Sequence[str]) -> Iterator[str]:
    """A table for the terminal, with its headings."""
    cells = [{name: name for name in rows[0]}, *({n: str(v) for n, v in r.items()} for r in rows)]
    # One very long title overruns its column, rather than widen every row.
    widths = {n: max(len(row[n]) for row in cells if len(row[n]) <= WIDEST) for n in rows[0]}
    for row in cells:
        parts = (f"{text:{'<' if n in left else '>'}{widths[n]}}" for n, text in row.items())
        yield printable("  ".join(parts))


def finish(report: Report, unread: Mapping[str, str]) -> int:
    """Say what went wrong, and give the exit status."""
    keys = defaultdict(list)
    for key, reason in unread.items():
        keys[reason].append(key)
    for message in report.messages():
        print(message, file=sys.stderr)
    for reason, some in keys.items():
        more = f" and {len(some) - 3:,} more" * (len(some) > 3)
        print(f"{', '.join(some[:3])}{more}: not counted. {reason}", file=sys.stderr)
    return 1 if report.failed or unread else 0
