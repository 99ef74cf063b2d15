"""Spreads a stream of tasks over processes, without holding more than a few results."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, islice
from typing import Any, TypeVar

from acrostica.errors import Refusal

T = TypeVar("T")
R = TypeVar("R")

_function: Callable[[Any], Any]  # set in each worker


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_in_order(
    function: Callable[[T], R], tasks: Iterable[T], *, workers: int | None, fork: bool
) -> Iterator[R]:
    """Like `map`. A few tasks are done in this process, which costs less than starting others."""
    workers = max(workers or cores(), 1)
    fork = fork and sys.platform == "linux"
    tasks = iter(tasks)
    ahead = list(islice(tasks, workers + 2))
    if workers == 1 or len(ahead) < 3:
        yield from map(function, chain(ahead, tasks))
        return
    if fork:
        # Whatever the first task loads, kernels and models, the workers then inherit.
        yield function(ahead.pop(0))

    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
    from multiprocessing import get_context

    workers = min(workers, len(ahead))
    context = get_context("fork" if fork else "spawn")
    pool = ProcessPoolExecutor(workers, context, _begin, (function,))
    pending: deque[Future[R]] = deque()
    try:
        for task in chain(ahead, tasks):
            pending.append(pool.submit(_call, task))
            if len(pending) > 3 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor as error:
        raise Refusal("A worker was killed, perhaps for lack of memory; try fewer.") from error
    finally:
        pool.shutdown(cancel_futures=True)


@cache
def keep_freed_memory() -> None:
    """Having once freed a block this large, glibc keeps such memory for the next arrays rather than
    returning it to the system and faulting it in again."""
    bytes(30 << 20)


def _begin(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_end_with_parent, daemon=True).start()
    keep_freed_memory()
    gc.freeze()  # or every collection walks, and so copies, all that Numba has loaded


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _call(task: Any) -> Any:
    return _function(task)
