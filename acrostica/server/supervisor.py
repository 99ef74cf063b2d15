"""Starts child processes, restarts those that die, and leaves none behind."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any, Self
from urllib.request import getproxies

from django.db import Error as DatabaseError
from django.db import connections

from acrostica.database import connection as database
from acrostica.errors import Refusal
from acrostica.queue import recover_stalled_jobs

logger = logging.getLogger(__name__)

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
GRACE = 3  # seconds for a child to finish; an interrupted job is run again


class Child:
    """A function that runs in a process group of its own, so that it can be ended whole."""

    process: Any = None
    started = 0.0

    def __init__(self, name: str, function: Callable[[], object]) -> None:
        self.name, self.function = name, function

    def start(self) -> None:
        connections.close_all()  # a forked child must not share them
        sys.stdout.flush()
        self.started = time.monotonic()
        self.process = multiprocessing.get_context("fork").Process(target=self._run)
        # A signal in the middle of a fork would leave a child that nobody knows of.
        signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        try:
            self.process.start()
        finally:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)

    def _run(self) -> None:
        # Not a session, among which Linux may share the cores evenly however nice they are.
        os.setpgid(0, 0)
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # it may still write to the terminal
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
        threading.Thread(target=_end_with_parent, daemon=True).start()
        try:
            self.function()
        except Refusal as refusal:
            sys.exit(str(refusal))
        except DatabaseError as error:
            sys.exit(f"The {self.name} lost the database: {database.first_line(error)}")

    def bury(self) -> None:
        """End what is left of the process and of its own children."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.join()


def _settle_proxies() -> None:
    """macOS crashes a forked process that asks it for proxies; urllib asks only if none is set."""
    for scheme, address in ({"no": "localhost"} | getproxies()).items():
        os.environ.setdefault(f"{scheme}_proxy", address)


def _end_with_parent() -> None:
    parent = os.getppid()
    while os.getppid() == parent:
        time.sleep(0.5)
    os.killpg(0, signal.SIGKILL)


class Supervisor:
    """A context in which children run. SIGINT, SIGTERM and SIGHUP leave it quietly."""

    def __init__(self, children: Iterable[Child]) -> None:
        self.children = list(children)
        self.errands: list[Child] = []
        self.stopping = False

    def _stop(self, *_: object) -> None:
        self.stopping = True  # Python drops an exception that lands in a finaliser
        raise KeyboardInterrupt

    def __enter__(self) -> Self:
        _settle_proxies()
        for number in STOP_SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._stop)
        try:
            for child in self.children:
                child.start()
        except BaseException:
            self.__exit__(None)
            raise
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        for number in STOP_SIGNALS:  # a second Ctrl-C must not cut the tidying short
            signal.signal(number, signal.SIG_IGN)
        everyone = [c for c in self.errands + self.children if c.process and c.process.pid]
        for child in everyone:
            child.process.terminate()
        deadline = time.monotonic() + GRACE
        for child in everyone:
            child.process.join(max(deadline - time.monotonic(), 0))
            child.bury()
        return kind is KeyboardInterrupt

    def run_once(self, errand: Child, meanwhile: Callable[[], None]) -> int:
        """Run one more child to its end, minding the others meanwhile. Returns its status."""
        self.errands.append(errand)
        errand.start()

        def ended() -> bool:
            meanwhile()
            return not errand.process.is_alive()

        self.watch(until=ended)
        self.errands.remove(errand)
        return int(errand.process.exitcode)

    def watch(self, until: Callable[[], bool] = lambda: False, interval: float = 1) -> None:
        while not until():
            if self.stopping:
                raise KeyboardInterrupt
            try:
                recover_stalled_jobs()
            except DatabaseError as error:
                logger.warning("The database is away: %s", database.why_lost(error))
                connections.close_all()
                _revive_database()
            for child in self.children:
                if not child.process.is_alive() and time.monotonic() > child.started + 2:
                    logger.warning("Restarting the %s (%s)", child.name, child.process.exitcode)
                    child.bury()
                    child.start()
            wait([errand.process.sentinel for errand in self.errands], interval)


def _revive_database() -> None:
    if database.cluster:
        try:
            database.cluster.revive()
        except Refusal as refusal:
            logger.error("%s", refusal)
