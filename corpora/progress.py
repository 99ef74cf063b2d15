"""Shows on standard error how far a long job has come."""

import sys
from collections.abc import Callable
from time import monotonic


def terminal_progress(label: str, megabytes: bool = True) -> Callable[[int, int], None]:
    """A callback that rewrites one line on a terminal, and adds a line now and then to a log."""
    terminal = sys.stderr.isatty()
    due, shown = monotonic() + (0.5 if terminal else 5), False

    def show(done: int, total: int) -> None:
        nonlocal due, shown
        finished = done >= total
        if monotonic() >= due or (finished and shown and terminal):
            due, shown = monotonic() + (0.2 if terminal else 5), not finished
            in_size = megabytes and total >= 1e6
            share = "" if finished else f" ({100 * done // total}%)"
            amount = (
                f"{done / 1e6:,.0f} MB{share}" if in_size else f"{100 * done // max(total, 1)}%"
            )
            line = f"{label}: {amount}"
            ending = "\n" if finished or not terminal else ""
            print(f"\r{line:<40}" if terminal else line, end=ending, file=sys.stderr, flush=True)

    return show
