"""The one way in which this project compiles a function with Numba."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from acrostica.home import cache_folder

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile on first call, keep the result on disk and run without the GIL."""
    return _compile(function)


def inlined(function: F) -> F:
    """A small helper of kernels, for loops in which a call would cost more than its work.

    It may neither make nor return an array, because it counts no references: Numba does that
    atomically, which can take longer than all the work on a line.
    """
    return _compile(function, forceinline=True, _nrt=False)


def _compile(function: F, **options: Any) -> F:
    # The package's own folder, Numba's default, may be read-only.
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or cache_folder() / "kernels")
    folder = root / _fingerprint(Path(function.__code__.co_filename).parent)
    numba.config.CACHE_DIR = str(folder)  # type: ignore[attr-defined]
    # No kernel meets a NaN, and `max` is cheaper without the test. Sums keep their order.
    options |= {"error_model": "numpy", "fastmath": {"nnan", "nsz"}}
    return cast(F, numba.njit(cache=True, nogil=True, **options)(function))


@cache
def _fingerprint(folder: Path) -> str:
    """Numba misses a change to a kernel's callee in another file, so key on its neighbours too."""
    sources = (path.read_bytes() for path in sorted(folder.glob("*.py")))
    kernels = b"".join(source for source in sources if b"acrostica.compiled" in source)
    return hashlib.sha256(Path(__file__).read_bytes() + kernels).hexdigest()[:16]
