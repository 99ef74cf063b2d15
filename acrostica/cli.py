"""The `acrostica` command. It imports only what the chosen subcommand needs."""

import atexit
import gc
import os
import signal
import sys
from importlib import import_module
from typing import NoReturn

from acrostica.errors import Refusal

# Each module has `add_arguments(parser)` and `run(args) -> int`, and never imports Django.
STANDALONE = {
    "scan": ("detection.commands.scan", "Rank the acrostics in files, best first"),
    "search": ("detection.commands.search", "Find a given word in files, against chance"),
    "lines": ("corpora.commands.lines", "Show the lines that the reader sees in a file"),
    "train": ("detection.commands.train", "Train the model of a language"),
    "evaluate": ("detection.commands.evaluate", "Score a ranking against AcrostID or a release"),
    "generate": ("generation.commands.generate", "Write an acrostic poem"),
    "train-generator": ("generation.commands.train", "Train one of the poem engines"),
}
# The Django commands that `--help` shows.
SERVER = {
    "serve": "Start the database, workers and site; import and rank any paths given",
    "ingest": "Import and rank files as a stored corpus",
    "rescan": "Rank a stored corpus again",
    "reread": "Read a stored corpus again with today's readers",
    "worker": "Run queued jobs for a site",
    "token": "Print a new API token for a user",
    "link": "Print a link that signs a user in, or resets their password",
    "invite": "Print a link at which a newcomer makes an account",
    "backup": "Write the whole database to a file",
    "restore": "Fill an empty database from a backup",
}


def main() -> NoReturn:
    status = run(sys.argv[1:])
    # Tearing down Numba or Django takes longer than a small scan, and frees nothing that matters.
    atexit._run_exitfuncs()
    sys.stderr.flush()
    os._exit(status)


def run(arguments: list[str]) -> int:
    """Run one command and return its exit status."""
    try:
        try:
            return _dispatch(arguments)
        finally:
            sys.stdout.flush()
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
        return 1
    except BrokenPipeError:  # `acrostica scan ... | head`
        return 128 + signal.SIGPIPE
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


def _dispatch(arguments: list[str]) -> int:
    name, *rest = arguments or ["--help"]
    if name in ("-h", "--help"):
        print(_usage())
        return 0
    if name == "--version":
        from acrostica import __version__

        print(__version__)
        return 0
    if name == "help" and rest and rest[0] in STANDALONE:
        name, rest = rest[0], ["--help"]
    # Imports make many objects and no garbage.
    gc.set_threshold(100_000, 20, 20)
    if name not in ("generate", "train-generator"):
        # Nothing else multiplies large matrices, and OpenBLAS's threads spin while they start.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if name in STANDALONE:
        return _run_standalone(name, rest)
    from acrostica.management import run_django_command

    return run_django_command(name, rest)


def _run_standalone(name: str, arguments: list[str]) -> int:
    from argparse import ArgumentParser

    module, summary = STANDALONE[name]
    command = import_module(module)
    parser = ArgumentParser(prog=f"acrostica {name}", description=f"{summary}.")
    command.add_arguments(parser)
    return int(command.run(parser.parse_args(arguments)))


def _usage() -> str:
    def table(summaries: dict[str, str]) -> str:
        return "\n".join(f"  {name:<16} {summary}" for name, summary in summaries.items())

    return f"""\
usage: acrostica COMMAND [options]

Find, judge and publish the acrostics hidden in a corpus.
To begin: acrostica serve PATH, where PATH is a file or a folder of texts.

With a database (an embedded one, unless DATABASE_URL names a server):
{table(SERVER)}

Without a database:
{table({name: summary for name, (_, summary) in STANDALONE.items()})}

`acrostica COMMAND --help` gives a command's options; `acrostica help` adds Django's commands."""
