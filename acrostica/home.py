"""Where Acrostica keeps its files."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """What must not be lost: the embedded database, secrets and trained models."""
    return Path(os.environ.get("ACROSTICA_HOME") or platformdirs.user_data_dir("acrostica"))


def cache_folder() -> Path:
    """What can be made again: compiled kernels and lexicons."""
    return Path(os.environ.get("ACROSTICA_CACHE") or platformdirs.user_cache_dir("acrostica"))
