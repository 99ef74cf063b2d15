"""Files that only this user may read, shared safely between processes."""

import fcntl
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from acrostica.errors import Refusal


def private_folder(path: Path) -> Path:
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"Cannot keep data in {path}: {error.strerror}.") from error
    return path


@contextmanager
def locked(path: Path) -> Iterator[int]:
    """Wait for, and hold, the only lock on a file. Yields its descriptor."""
    try:
        file = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror}.") from error
    try:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield file
    finally:
        os.close(file)


def stored_secret(path: Path) -> str:
    """A random secret, made on first use."""
    private_folder(path.parent)
    with locked(path) as file:
        if not os.fstat(file).st_size:
            os.write(file, secrets.token_urlsafe(48).encode())
            os.fsync(file)
    return path.read_text().strip()
