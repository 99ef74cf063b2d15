from argparse import ArgumentParser, Namespace
from typing import Any

from django.core.management.base import BaseCommand

from acrostica.accounts.users import OWNER, user_named
from detection.commands.options import add_scan_options, scan_options
from detection.management.reporting import corpus_named, finish_scan
from detection.services.scans import start_scan


class Command(BaseCommand):
    help = "Rank a stored corpus again."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME", help="of the corpus")
        parser.add_argument("--user", default=OWNER, help="who owns it (default: %(default)s)")
        add_scan_options(parser)

    def handle(self, *, name: str, user: str, **arguments: Any) -> None:
        corpus = corpus_named(name, owner := user_named(user))
        options = scan_options(Namespace(**arguments))
        finish_scan(start_scan(corpus=corpus, user=owner, options=options), self)
