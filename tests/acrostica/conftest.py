import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


class Installation:
    """The real command, with a data folder and an embedded database of its own."""

    def __init__(self, home, **variables):
        self.home = home
        self.environment = {**os.environ, "ACROSTICA_HOME": str(home), "DATABASE_URL": ""}
        self.environment |= variables
        del self.environment["DJANGO_ALLOW_ASYNC_UNSAFE"]

    def start(self, *arguments, **options):
        command = [sys.executable, ROOT / "manage.py", *map(str, arguments)]
        return subprocess.Popen(command, env=self.environment, text=True, **options)

    def run(self, *arguments):
        process = self.start(*arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        out, error = process.communicate(timeout=300)
        return subprocess.CompletedProcess(arguments, process.returncode, out, error)

    def output(self, *arguments):
        result = self.run(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def refusal(self, *arguments):
        """The one line with which the command fails."""
        result = self.run(*arguments)
        assert result.returncode != 0
        assert len(result.stderr.strip().splitlines()) == 1, result.stderr
        return result.stderr

    @property
    def postmaster(self):
        return self.home / "database" / "postgres" / "data" / "postmaster.pid"


@pytest.fixture(scope="session")
def install(tmp_path_factory):
    """`install(**variables)` is a new Installation, at a long path that others cannot enter."""

    def new(**variables):
        folder = tmp_path_factory.mktemp("home")
        folder.chmod(0o700)
        return Installation(folder / ("un été à l'ombre " * 8), **variables)

    return new
