from argparse import ArgumentParser, Namespace
from dataclasses import asdict, replace
from typing import Any

from django.core.management.base import BaseCommand

from acrostica.accounts.users import OWNER, user_named
from acrostica.errors import Refusal
from corpora.models import Corpus
from corpora.services.corpora import create_corpus, delete_corpus
from corpora.services.imports import import_address, import_paths
from detection.commands.options import add_scan_options, scan_options
from detection.management.reporting import finish_import
from detection.options import ScanOptions
from detection.services.scans import check_scan_options


class Command(BaseCommand):
    help = "Import files, folders, archives or WikiSource addresses into a corpus, and rank it."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", metavar="PATH", help="or a WikiSource address")
        parser.add_argument("--corpus", required=True, metavar="NAME", help="made if it is new")
        parser.add_argument("--user", default=OWNER, help="who owns it (default: %(default)s)")
        add_scan_options(parser)

    def handle(self, *, paths: list[Any], corpus: str, user: str, **arguments: Any) -> None:
        options = scan_options(Namespace(**arguments))
        check_scan_options(options)
        # The language is that of these files: other works in the corpus keep their own.
        language, options = options.language, replace(options, language="")
        owner = user_named(user)
        found = Corpus.objects.editable_by(owner).filter(name=corpus.strip()).first()
        stored = found or create_corpus(owner=owner, name=corpus)
        given = {
            "corpus": stored,
            "user": owner,
            "language": language,
            "scan_options": {} if options == ScanOptions() else asdict(options),
        }
        addresses = [path for path in map(str, paths) if path.startswith(("http://", "https://"))]
        files = [path for path in paths if str(path) not in addresses]
        try:
            if addresses and len(paths) > 1:
                raise Refusal("Give one WikiSource address at a time, without other paths.")
            if addresses:
                run = import_address(address=addresses[0], **given)
            else:
                run = import_paths(paths=files, **given)
            finish_import(run, self)
        finally:
            if not found and Corpus.objects.filter(pk=stored.pk, work_count=0).exists():
                delete_corpus(stored)  # a mistyped path leaves no empty corpus behind
