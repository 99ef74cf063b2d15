"""The Postgres server that runs from the data folder for as long as some command uses it."""

import fcntl
import os
import pwd
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

from acrostica.database.programs import postgres_programs
from acrostica.errors import Refusal
from acrostica.private import locked, private_folder, stored_secret

SETTINGS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "''",  # a socket's path may be at most 107 bytes long
    "max_connections": "200",
    "shared_buffers": "256MB",
    "work_mem": "16MB",
    "max_wal_size": "2GB",
    "random_page_cost": "1.1",
    "default_toast_compression": "lz4",
    "jit": "off",
    "log_checkpoints": "off",
}


class Cluster:
    """A context in which the server runs. The first to enter starts it; the last stops it.

    It listens on a loopback port and admits only those who can read its password file.
    """

    def __init__(self, home: Path) -> None:
        self.folder = private_folder(home.absolute() / "database")
        self.data = self.folder / "postgres" / "data"
        self.password = stored_secret(self.folder / "password")
        self.port = 0

    @property
    def url(self) -> str:
        options = "sslmode=disable&gssencmode=disable&require_auth=scram-sha-256"
        return f"postgres://acrostica:{self.password}@127.0.0.1:{self.port}/postgres?{options}"

    def __enter__(self) -> Self:
        with locked(self.folder / "start.lock"):
            self._start()
            self._users = (self.folder / "users.lock").open("w")
            fcntl.flock(self._users, fcntl.LOCK_SH)
        return self

    def __exit__(self, *_: object) -> None:
        with locked(self.folder / "start.lock"), self._users, suppress(BlockingIOError):
            fcntl.flock(self._users, fcntl.LOCK_EX | fcntl.LOCK_NB)
            self._run("pg_ctl", "stop", "--mode=fast")

    def revive(self) -> None:
        """Start the server again if it has died."""
        with locked(self.folder / "start.lock"):
            self._start()

    def _start(self) -> None:
        if not self.data.exists():
            self._create()
        # The port is remembered, so that whoever restarts the server, the others find it again.
        record = self.folder / "port"
        self.port = int(record.exists() and record.read_text() or 0)
        while _listens(self.port) and self._run("pg_ctl", "status").returncode == 0:
            with suppress(FileNotFoundError):
                if (self.data / "postmaster.pid").read_text().split()[-1] == "ready":
                    return
            time.sleep(0.2)  # it is recovering from a crash, or stopping
        self.port = _free_port(self.port)
        record.write_text(str(self.port))
        options = " ".join(f"-c {k}={v}" for k, v in {**SETTINGS, "port": self.port}.items())
        if self._run("pg_ctl", "start", "--timeout=600", "--options", options).returncode:
            raise self._failure("start")

    def _create(self) -> None:
        """Build the cluster under another name, so that an interrupted start leaves none."""
        if sys.stderr.isatty():  # someone is watching
            print(f"Creating a database in {self.folder} (once only)...", file=sys.stderr)
        self.data.parent.mkdir(mode=0o700, exist_ok=True)
        shutil.rmtree(self.data.with_name("new"), ignore_errors=True)
        password = self.data.with_name("password")
        password.write_text(self.password)
        if account := self._account():
            os.chown(password, account.pw_uid, account.pw_gid)
        options = ["--username=acrostica", "--pwfile=password", "--auth=scram-sha-256"]
        options += ["--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=und"]
        created = self._run("initdb", *options, "--data-checksums", data="new")
        password.unlink()
        if created.returncode:
            raise self._failure("be created")
        self.data.with_name("new").rename(self.data)

    def _run(
        self, program: str, *arguments: str, data: str = "data"
    ) -> "subprocess.CompletedProcess[bytes]":
        account = self._account()
        place = os.open(self.data.parent, os.O_RDONLY)
        # Postgres refuses to run as root, and another user may be unable to walk down to a folder
        # in root's home. An inherited descriptor takes it there with no permission changed.
        by_descriptor = account and Path("/proc/self/fd").exists()
        base = f"/proc/self/fd/{place}" if by_descriptor else self.data.parent
        command = [str(postgres_programs() / program), *arguments]
        try:
            with (self.folder / "postgres.log").open("ab") as log:
                return subprocess.run(
                    [part.replace("--pwfile=", f"--pwfile={base}/") for part in command],
                    env={"PATH": os.defpath, "PGDATA": f"{base}/{data}", "LC_ALL": "C"},
                    cwd="/",
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL if "status" in arguments else log,
                    stderr=log,
                    pass_fds=[place],
                    start_new_session=True,  # Ctrl-C must not reach it before its clients
                    user=account and account.pw_uid,
                    group=account and account.pw_gid,
                    extra_groups=account and [],
                )
        finally:
            os.close(place)

    def _account(self) -> pwd.struct_passwd | None:
        """Whom root runs Postgres as. A new cluster, or root's copy of one, is given to nobody."""
        if os.geteuid() != 0:
            return None
        if self.data.parent.stat().st_uid == 0:
            nobody = pwd.getpwnam("nobody")
            for path in (*self.data.parent.rglob("*"), self.data.parent):
                os.lchown(path, nobody.pw_uid, nobody.pw_gid)
        return pwd.getpwuid(self.data.parent.stat().st_uid)

    def _failure(self, action: str) -> Refusal:
        log = self.folder / "postgres.log"
        lines = log.read_text(errors="replace").splitlines()[-12:]
        causes = [line for line in lines if any(w in line for w in ("FATAL", "PANIC", "error"))]
        cause = (causes or lines or ["no cause given"])[-1].rpartition(":  ")[2]
        return Refusal(f"The embedded database could not {action}: {cause} (see {log}).")


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _free_port(preferred: int) -> int:
    try:
        with socket.create_server(("127.0.0.1", preferred)) as probe:
            return int(probe.getsockname()[1])
    except OSError:
        if not preferred:
            raise
        return _free_port(0)
