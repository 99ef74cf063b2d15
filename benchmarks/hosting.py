"""A throwaway installation for benchmarks: its own Postgres, home and processes."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import psutil
import psycopg

from acrostica.database.embedded import Cluster

MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]


class Cost(NamedTuple):
    seconds: float
    cpu: float  # of the command, the workers and Postgres together
    megabytes: float  # the peak of the command's largest process


@dataclass
class Host:
    folder: Path
    cluster: Cluster
    started: list[subprocess.Popen]

    @property
    def environment(self) -> dict[str, str]:
        folders = dict.fromkeys(["ACROSTICA_HOME", "TMPDIR"], str(self.folder))
        return os.environ | folders | {"DATABASE_URL": self.cluster.url}

    def start(
        self, *arguments: Any, prefix: tuple[str, ...] = (), **given: str
    ) -> subprocess.Popen:
        with (self.folder / "output.log").open("a") as log:
            process = subprocess.Popen(
                [*prefix, *MANAGE, *map(str, arguments)],
                env=self.environment | given,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.started.append(process)
        return process

    def run(self, *arguments: Any) -> Cost:
        cpu, start = self.cpu(), time.perf_counter()
        process = self.start(*arguments)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        self.started.remove(process)
        if status:
            raise SystemExit(self.output())
        cpu = self.cpu() - cpu + usage.ru_utime + usage.ru_stime
        return Cost(seconds, cpu, usage.ru_maxrss / 1024)

    def output(self) -> str:
        """The end of what the processes have written."""
        return (self.folder / "output.log").read_text()[-5000:]

    def stop(self, process: subprocess.Popen) -> None:
        for member in family(process.pid) if process.poll() is None else ():
            with suppress(psutil.Error):
                member.kill()
        process.wait()
        self.started.remove(process)

    def postgres(self) -> int:
        return int((self.cluster.data / "postmaster.pid").read_text().split()[0])

    def cpu(self) -> float:
        total = 0.0
        for pid in (self.postgres(), *(process.pid for process in self.started)):
            for member in family(pid):
                with suppress(psutil.Error):
                    total += sum(member.cpu_times()[:4])
        return total

    def sql(self, query: str, *parameters: Any) -> list[Any]:
        with psycopg.connect(self.cluster.url) as connection:
            cursor = connection.execute(query, parameters or None)
            return cursor.fetchall() if cursor.description else []

    def await_workers(self, count: int) -> None:
        while self.sql("SELECT count(*) FROM procrastinate_workers")[0][0] < count:
            time.sleep(0.1)


def family(pid: int) -> list[psutil.Process]:
    try:
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return []


@contextmanager
def hosted() -> Iterator[Host]:
    """Everything is stopped and deleted afterwards."""
    with (
        tempfile.TemporaryDirectory(prefix="acrostica-benchmark-") as folder,
        Cluster(Path(folder)) as cluster,
    ):
        host = Host(Path(folder), cluster, [])
        try:
            host.run("migrate")
            yield host
        finally:
            for process in list(host.started):
                host.stop(process)
