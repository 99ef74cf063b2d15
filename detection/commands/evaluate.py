"""`acrostica evaluate`: score rankings against AcrostID or a release."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from acrostica.errors import Refusal
from corpora.source import Report
from detection.evaluation.figure import figure
from detection.evaluation.labels import read_labels
from detection.evaluation.rankings import Result, read_ranking
from detection.evaluation.scoring import Evaluation, evaluate

RANKS = (100, 1000, 10_000)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "labels", type=Path, help="a TSV file of AcrostID's, or a release as a folder or zip"
    )
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="RANKING",
        help="from `acrostica scan --format jsonl` or from AcrosticSleuth; with --pieces, texts",
    )
    parser.add_argument(
        "--language", default="", help="of the labels, if their name leaves it open"
    )
    parser.add_argument("--figure", type=Path, metavar="FILE", help="draw the curves, as SVG")
    parser.add_argument("--missed", action="store_true", help="list the acrostics not found")
    parser.add_argument(
        "--pieces",
        metavar="N,N,...",
        help="rank the texts by the paper's method, with a vocabulary of each size",
    )
    parser.add_argument(
        "--format", choices=("table", "jsonl"), default="table", help="jsonl has the whole curves"
    )


def run(args: Namespace) -> int:
    language, labels = read_labels(args.labels, args.language.lower())
    # Refuse what can be refused before a long study.
    evaluate([], labels, language)
    if args.figure and args.figure.suffix.lower() != ".svg":
        raise Refusal("The figure is an SVG file: end its name in .svg.")
    report = Report()
    evaluations = {
        name: evaluate(results, labels, language)
        for name, results in _rankings(args, language, report)
    }
    rows = _table(evaluations, args.missed) if args.format == "table" else _jsonl(evaluations)
    print(*rows, sep="\n")
    for message in report.messages():
        print(message, file=sys.stderr)
    if args.figure:
        try:
            args.figure.write_text(figure(evaluations), encoding="utf-8")
        except OSError as error:
            raise Refusal(f"{args.figure}: {error.strerror}.") from error
    return 1 if report.failed else 0


def _rankings(args: Namespace, language: str, report: Report) -> Iterator[tuple[str, list[Result]]]:
    if args.pieces is None:
        yield from ((path, read_ranking(Path(path))) for path in args.paths)
        return
    from detection.evaluation.vocabulary import rank_with_pieces

    sizes = [size.strip() for size in args.pieces.split(",")]
    if not all(size.isdecimal() and 0 < int(size) <= 10**6 for size in sizes):
        raise Refusal("--pieces takes numbers up to a million with commas between, as in 900,8100.")
    for number, size in enumerate(map(int, sizes)):
        print(f"Training {size:,} pieces", file=sys.stderr)
        results = rank_with_pieces(args.paths, language, size, Report() if number else report)
        yield f"{size:,} pieces", results


def _table(evaluations: dict[str, Evaluation], missed: bool) -> Iterator[str]:
    recalls = "".join(f"{f'recall@{rank}':>14}" for rank in RANKS)
    yield f"best F1  at rank  precision  recall{recalls}  acrostics  results  ranking"
    for name, evaluation in evaluations.items():
        rank, recall, precision, f1 = evaluation.best
        recalls = "".join(f"{evaluation.recall_at(rank):14.3f}" for rank in RANKS)
        counts = f"{evaluation.acrostics:11,}{len(evaluation.curve):9,}"
        yield f"{f1:7.3f}{rank:9,}{precision:11.3f}{recall:8.3f}{recalls}{counts}  {name}"
    for name, evaluation in evaluations.items() if missed else ():
        yield f"\nMissed by {name}:"
        yield from (f"  {label.acrostic}  {label.page}" for label in evaluation.missed)


def _jsonl(evaluations: dict[str, Evaluation]) -> Iterator[str]:
    for name, evaluation in evaluations.items():
        measures = ("recall", "precision", "f1")
        yield json.dumps(
            {
                "ranking": name,
                "acrostics": evaluation.acrostics,
                "best": evaluation.best._asdict(),
                "missed": [label._asdict() for label in evaluation.missed],
                **{each: [getattr(point, each) for point in evaluation.curve] for each in measures},
            }
        )
