from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from acrostica.database.backup import restore
from acrostica.management.options import existing_path


class Command(BaseCommand):
    help = "Fill an empty database, embedded or at DATABASE_URL, from a backup."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=existing_path, help="made by `acrostica backup`")

    def handle(self, *, file: Path, **_: Any) -> None:
        tables = len(restore(file)["tables"])
        self.stdout.write(f"Restored {tables} tables; each matches its checksum.")
