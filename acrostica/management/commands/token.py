from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from acrostica.accounts.tokens import create_token
from acrostica.accounts.users import user_named


class Command(BaseCommand):
    help = "Print a new API token, to be sent as `Authorization: Token ...`."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user", help="a username; the first account is `owner`")

    def handle(self, *, user: str, **_: Any) -> None:
        self.stdout.write(create_token(user=user_named(user), name="From the command line"))
