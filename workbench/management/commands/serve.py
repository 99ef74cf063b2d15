import math
import sys
import time
from argparse import ArgumentParser
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand

from acrostica.accounts.links import create_link
from acrostica.accounts.models import Link
from acrostica.accounts.users import owner
from acrostica.cache import is_preparing
from acrostica.errors import Refusal
from acrostica.management.options import add_port_option, add_workers_option, existing_path
from acrostica.parallel import cores
from acrostica.server import web
from acrostica.server.served import DEFAULT_PORT, SAMPLE, corpora_for, note_address, without_columns
from acrostica.server.supervisor import Child, Supervisor
from acrostica.server.workers import workers
from corpora.app.models import Corpus
from detection.app.services.scans import check_scan_options
from detection.options import ScanOptions
from detection.rehearsal import rehearsing

PATIENCE = 5  # seconds of importing, after which the site is offered meanwhile


class Command(BaseCommand):
    help = "Start the database, workers and site; import and rank each PATH; print a sign-in link."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("paths", nargs="*", type=_texts, metavar="PATH", help="a file or a folder")
        add_port_option(parser, DEFAULT_PORT)
        add("--host", type=ip_address, default="127.0.0.1", help="others need ACROSTICA_URL")
        add("--language", default="", help="of the texts (default: stated or detected)")
        add("--sample", action="store_true", help="import a few poems if there is no corpus yet")
        add_workers_option(parser, least=0)

    def handle(self, *, paths: list[Path], host: Any, port: int, **options: Any) -> None:
        if not host.is_loopback and not settings.SITE_URL:
            raise Refusal("To serve other machines, set ACROSTICA_URL to the site's address.")
        claim = web.reserve(str(host), port)
        if options["language"]:
            check_scan_options(ScanOptions(language=options["language"]))
        corpora = corpora_for(paths)
        if options["sample"] and not corpora and not Corpus.objects.exists():
            corpora = {"Sample": [SAMPLE]}
        user = owner()
        children = [web.web(str(host), port, min(cores(), 4)), *workers(options["workers"])]
        address = note_address(host, port)

        def link() -> str:
            path = create_link(purpose=Link.Purpose.SIGN_IN, user=user)
            return f"\n\n    {address}{path}\n"

        # A hosted site's output goes to logs, which are no place for a way in.
        offer_at = math.inf if settings.SITE_URL else time.monotonic() + PATIENCE

        def offer_site() -> None:
            nonlocal offer_at
            slow = time.monotonic() > offer_at or (offer_at < math.inf and is_preparing())
            if slow and web.answers(str(host), port):
                offer_at = math.inf
                print(f"\nThe site is up, and shows how far it has come:{link()}", file=sys.stderr)

        rehearsal = rehearsing(ScanOptions(options["language"]), options["workers"])
        with claim, rehearsal, Supervisor(children) as supervisor:
            for name, members in corpora.items():
                ingest = partial(_ingest, members, name, options["language"])
                failed = supervisor.run_once(Child("import", ingest), meanwhile=offer_site)
                # A few bad files are named and passed over; a path with nothing to read is fatal.
                if failed and not user.corpora.filter(name=name, work_count__gt=0).exists():
                    raise SystemExit(1)
            supervisor.watch(until=partial(web.answers, str(host), port), interval=0.05)
            if settings.SITE_URL:
                print(f"Serving {settings.SITE_URL}. `acrostica link owner` signs you in.")
            else:
                print("\nAcrostica is running; Ctrl-C stops it.", end=" ")
                print(f"This link signs you in, once:{link()}")
            sys.stdout.flush()
            supervisor.watch()


def _texts(given: str) -> Path:
    path = Path(given).expanduser()
    return path if without_columns(path).is_file() else existing_path(given)


def _ingest(paths: list[Path], corpus: str, language: str) -> None:
    call_command("ingest", *map(str, paths), corpus=corpus, language=language, stdout=sys.stderr)
