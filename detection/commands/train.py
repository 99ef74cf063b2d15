"""`acrostica train`: make a language's model from the user's own texts or word list."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from acrostica.errors import Refusal
from corpora.languages import language
from corpora.reading import read_works
from corpora.source import Report
from corpora.text.common_words import SUFFIX, save_list
from corpora.work import Kind
from detection.languages.model import Model, find, shares, trained_path
from detection.languages.training import Tally, blend, train, train_pieces, wordfreq_words
from detection.languages.word_list import read_word_list


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("language", help="the code that scans will use, such as cy or la")
    parser.add_argument("paths", nargs="*", metavar="PATH", help="texts in any format")
    parser.add_argument(
        "--words", type=Path, metavar="FILE", help="a word on each line, with its count if known"
    )
    parser.add_argument("--names", type=Path, metavar="FILE", help="names, in the same form")
    parser.add_argument(
        "--alone", action="store_true", help="leave out the words already known for the language"
    )
    parser.add_argument(
        "--pieces", type=int, metavar="N", help="also train --method paper, with N pieces"
    )


def run(args: Namespace) -> int:
    code = args.language.lower()
    path = trained_path(code, "default")
    if not (args.paths or args.words or args.names):
        raise Refusal("Give texts, --words or --names to learn from.")
    if args.pieces is not None and args.pieces < 1:
        raise Refusal("--pieces must be at least 1.")
    tally, report = Tally(), Report()
    for work in read_works(args.paths, report, code) if args.paths else ():
        lines = work.lines()
        tally.add(line.text for line in lines if line.kind <= Kind.PRINTED)
        tally.add((line.text for line in lines if line.kind == Kind.PARAGRAPH), verse=False)
    for message in report.messages():
        print(message, file=sys.stderr)
    if report.failed:
        raise Refusal("No model was made, because some texts could not be read.")
    if args.paths and not tally.words:
        raise Refusal("No text was found.")

    known = Model({})
    if not args.alone:
        earlier = find(code, "default")
        known = Model.load(earlier) if earlier else Model(wordfreq_words(code))
    words, names = (shares(read_word_list(p)) if p else {} for p in (args.words, args.names))
    model = train(tally, blend((1, words), (1, known.words)), blend((1, names), (1, known.names)))
    for table in ("openers", "closers", "pairs", "enders"):
        # The longer table was learnt from more text.
        setattr(model, table, max(getattr(known, table), getattr(model, table), key=len))
    pieces = train_pieces(language(code), model.words, args.pieces) if args.pieces else None
    model.save(path)
    save_list(path.with_name(code + SUFFIX), model.words)
    if pieces:
        pieces.save(trained_path(code, "paper"))
    print(f"{path}: {len(model.words):,} words and {len(model.names):,} names.")
    return 0
