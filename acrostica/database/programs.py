"""Finds Postgres's programs, installing conda-forge's build on first use."""

import asyncio
import os
import shutil
import sys
from pathlib import Path

from acrostica.errors import Refusal
from acrostica.home import cache_folder
from acrostica.private import locked

MAJOR_VERSION = 17  # a cluster opens only in the major version that made it


def postgres_programs() -> Path:
    """The folder that holds initdb, pg_ctl, pg_dump and the rest."""
    if given := os.environ.get("ACROSTICA_POSTGRES_BIN"):
        if not (Path(given) / "pg_dump").exists():
            raise Refusal(f"ACROSTICA_POSTGRES_BIN names {given}, which has no Postgres programs.")
        return Path(given).absolute()
    # Root's Postgres runs as another user, who cannot enter root's own cache.
    folder = Path("/var/cache/acrostica") if os.geteuid() == 0 else cache_folder().absolute()
    prefix = folder / f"postgres-{MAJOR_VERSION}"
    if not (prefix / "installed").exists():
        mask = os.umask(0o022)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with locked(folder / "install.lock"):
                if not (prefix / "installed").exists():
                    _install(prefix)
        except OSError as error:
            raise Refusal(f"Cannot install PostgreSQL in {folder}: {error.strerror}.") from error
        finally:
            os.umask(mask)
    return prefix / "bin"


def _install(prefix: Path) -> None:
    import rattler

    print(f"Installing PostgreSQL {MAJOR_VERSION} in {prefix} (once only)...", file=sys.stderr)
    downloads = prefix.with_name("downloads")

    async def install() -> None:
        records = await rattler.solve(
            ["conda-forge"],
            [f"postgresql {MAJOR_VERSION}.*"],
            gateway=rattler.Gateway(cache_dir=downloads),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=downloads, show_progress=False)

    shutil.rmtree(prefix, ignore_errors=True)
    try:
        asyncio.run(install())
    except Exception as error:  # rattler's errors share no narrower class
        raise Refusal(
            f"Could not install PostgreSQL from conda-forge ({str(error).splitlines()[0]}); "
            "to work offline, set ACROSTICA_POSTGRES_BIN or DATABASE_URL."
        ) from error
    shutil.rmtree(downloads, ignore_errors=True)
    (prefix / "installed").touch()
