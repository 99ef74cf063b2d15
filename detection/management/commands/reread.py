from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from acrostica.accounts.users import OWNER, user_named
from corpora.services.imports import reread
from detection.management.reporting import corpus_named, finish_import


class Command(BaseCommand):
    help = "Read a corpus's stored source files again with today's readers, and rank it."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME", help="of the corpus")
        parser.add_argument("--user", default=OWNER, help="who owns it (default: %(default)s)")

    def handle(self, *, name: str, user: str, **_: Any) -> None:
        corpus = corpus_named(name, owner := user_named(user))
        finish_import(reread(corpus=corpus, user=owner), self)
