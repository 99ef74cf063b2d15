"""A throwaway installation for benchmarks: its own Postgres, home and processes."""

import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import psutil
import psycopg
import requests

from acrostica.database.embedded import Cluster

MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]

ACCOUNTS = """
from acrostica.accounts.tokens import create_token
from django.test import Client
for name in {names!r}:
    (client := Client()).force_login(user := User.objects.create_user(name))
    print(create_token(user=user, name="benchmark"), client.session.session_key)
"""


class Visitor:
    """One user of a running site, through its API and its pages."""

    def __init__(self, port: int, token: str, session: str) -> None:
        self.site, self.names = f"http://127.0.0.1:{port}", count()
        self.token, self.cookies = token, {"acrostica": session, "csrftoken": "x" * 32}
        self.local = threading.local()

    def send(self, method: str, path: str, **given: Any) -> requests.Response:
        """To a page if the path begins with a slash, or else to the API."""
        if not hasattr(self.local, "session"):
            self.local.session = requests.Session()
            self.local.session.trust_env = False
        if path.startswith("/"):
            given |= {"cookies": self.cookies, "headers": {"X-CSRFToken": "x" * 32}}
        else:
            path, given["headers"] = f"/api/v1/{path}", {"Authorization": f"Token {self.token}"}
        response: requests.Response = self.local.session.request(method, self.site + path, **given)
        if response.status_code >= 500:
            response.raise_for_status()
        return response

    def __call__(self, method: str, path: str, **given: Any) -> Any:
        response = self.send(method, path, **given)
        return response.json() if response.content else {}

    def new_corpus(self) -> int:
        return int(self("POST", "corpora/", json={"name": str(next(self.names))})["id"])

    def upload(self, corpus: int, name: str, data: bytes) -> Any:
        return self("POST", f"corpora/{corpus}/upload/", files={"files": (name, data)})

    def wait(self, path: str) -> Any:
        while (run := self("GET", path))["status"] in ("queued", "running"):
            time.sleep(0.05)
        assert run["status"] == "finished", run
        return run

    def ranked(self, run: int) -> None:
        """Wait for an import, and for its scan."""
        self.wait(f"scans/{self.wait(f'imports/{run}/')['scan']}/")


class Cost(NamedTuple):
    seconds: float
    cpu: float  # of the command, the workers and Postgres together
    megabytes: float  # the peak of the command's largest process


@dataclass
class Host:
    folder: Path
    cluster: Cluster
    started: list[subprocess.Popen]
    spent: float = 0.0  # CPU seconds of the commands that have ended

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
        self.spent += usage.ru_utime + usage.ru_stime
        cpu = self.cpu() - cpu + usage.ru_utime + usage.ru_stime
        return Cost(seconds, cpu, usage.ru_maxrss / 1024)

    def serve(self, *names: str, **given: Any) -> tuple[subprocess.Popen, list[Visitor]]:
        """Start a site, with an account for each name."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        command = [*MANAGE, "shell", "-v0", "-c", ACCOUNTS.format(names=names)]
        accounts = subprocess.check_output(command, env=self.environment, text=True).splitlines()
        server = self.start("serve", "--port", port, **given)
        while "is running" not in self.output():
            time.sleep(0.2)
        return server, [Visitor(port, *account.split()) for account in accounts]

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

    def await_jobs(self) -> None:
        with psycopg.connect(self.cluster.url, autocommit=True) as connection:
            waiting = "SELECT FROM procrastinate_jobs WHERE status IN ('todo', 'doing')"
            while connection.execute(waiting).rowcount:
                time.sleep(0.05)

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
