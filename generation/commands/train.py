"""`acrostica train-generator`: train poet or steerable, or go on with a training that stopped."""

import hashlib
import shutil
import sys
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

from acrostica.errors import Refusal
from generation.engines import require_extra
from generation.verse import HANZI, read_poems, read_prose

PAUSED = 75  # the exit status for "try again", from sysexits.h


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("engine", choices=("poet", "steerable"))
    add("verse", nargs="+", type=Path, help='JSON Lines, perhaps .xz, with "lines" and "topics"')
    add("--size", choices=("small", "paper"), default="small", help="of the model")
    add("--steps", type=int, help="of training (default: as many as for the shipped weights)")
    add("--minutes", type=float, help="pause after this long; the same command goes on")
    add("--output", type=Path, help="the weights file (default: where the engine looks first)")
    add = parser.add_argument_group("poet").add_argument
    add("--sonnets", type=Path, help="verse for the rhyme model (default: the same verse)")
    add("--glove", type=Path, help="GloVe's text file (default: vectors from MiniLM)")
    add("--prose", type=Path, help='to pretrain on: UTF-8 text, or JSON Lines with "text"')
    add("--gold-only", action="store_true", help="leave out the poems that have no topics")
    add("--no-topics", action="store_true", help="feed zeros in place of the topic")


def run(args: Namespace) -> int:
    require_extra()
    from generation.poet import training as poet
    from generation.steerable import training as steerable
    from generation.storage import trained_path
    from generation.training import Paused, Run

    if args.steps is not None and args.steps < 1:
        raise Refusal("Training takes at least one step.")
    for_poet = args.sonnets or args.glove or args.prose or args.gold_only or args.no_topics
    if for_poet and args.engine != "poet":
        raise Refusal("Sonnets, vectors, prose and topics are for the poet only.")
    deadline = time.monotonic() + 60 * (float("inf") if args.minutes is None else args.minutes)
    poems = list(read_poems(args.verse))
    chinese = sum(bool(HANZI.search("".join(poem.lines[:2]))) for poem in poems)
    language = "zh" if 2 * chinese > len(poems) else "en"
    name = "poet" if args.engine == "poet" else f"steerable-{language}"
    training = Run(args.output or trained_path(name), _recipe(args), deadline)
    try:
        training.folder.mkdir(parents=True, exist_ok=True)
        if args.engine == "steerable":
            steerable.train(training, poems, language, args.size == "paper", args.steps)
        else:
            sonnets = list(read_poems([args.sonnets])) if args.sonnets else poems
            prose = read_prose(args.prose) if args.prose else ""
            variant = poet.Variant(not args.no_topics, not args.gold_only, prose)
            sizes = poet.PAPER if args.size == "paper" else poet.SMALL
            poet.train(
                training, poems, sonnets, variant, args.glove, sizes, args.steps or poet.STEPS
            )
    except Paused as paused:
        print(paused, "Run the same command to go on.", file=sys.stderr)
        return PAUSED
    except OSError as error:
        raise Refusal(f"Cannot write {error.filename}: {error.strerror}.") from error
    shutil.rmtree(training.folder)
    print(f"Wrote {training.output}.", file=sys.stderr)
    return 0


def _recipe(args: Namespace) -> str:
    """Changed data or options start afresh instead of resuming."""
    digest = hashlib.sha256(
        repr([args.engine, args.size, args.steps, args.gold_only, args.no_topics]).encode()
    )
    for path in [*args.verse, args.sonnets, args.glove, args.prose]:
        try:
            if path:
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise Refusal(f"Cannot read {path}: {error.strerror}.") from error
        digest.update(b"/")
    return digest.hexdigest()[:16]
