"""A user's costly requests take turns, so that together they hold one core and few threads."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import wraps
from typing import Any

import psycopg
from django.db import connection
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse

from acrostica.accounts.tokens import sender_of
from acrostica.pages import error_page

MOST_AT_ONCE = 4  # of one user in one web process: half of its threads
PART = 1 << 18  # bytes of a download that are made in one turn
TOO_MANY = "You have several searches, trials or downloads under way. Try again when one has ended."

View = Callable[..., HttpResponseBase]

_under_way: Counter[int] = Counter()
_counting = threading.Lock()


def costly(view: View) -> View:
    """For a view that may compute for seconds. The site's owner is not held back."""

    @wraps(view)
    def in_turn(request: HttpRequest, *arguments: Any, **named: Any) -> HttpResponseBase:
        if not (user := sender_of(request)) or user.is_superuser:
            return view(request, *arguments, **named)
        with ExitStack() as stack:
            if not stack.enter_context(_admitted(user.pk)):
                refusal = error_page(request, 429, TOO_MANY)
                refusal["Retry-After"] = "1"
                return refusal
            with _turn(user.pk):
                response = view(request, *arguments, **named)
            if isinstance(response, StreamingHttpResponse):
                parts: Any = response.streaming_content
                response.streaming_content = _Parts(parts, user.pk, stack.pop_all())
            return response

    return in_turn


class _Parts(Iterator[bytes]):
    """They are sent between turns, so that a slow download does not hold up a search."""

    def __init__(self, parts: Iterator[bytes], user: int, admission: ExitStack) -> None:
        self.parts, self.user = parts, user
        self.close = admission.close  # which Django calls, even if no part was ever asked for

    def __next__(self) -> bytes:
        made = bytearray()
        with _turn(self.user):
            for part in self.parts:
                made += part
                if len(made) >= PART:
                    break
        if not made:
            raise StopIteration
        return bytes(made)


@contextmanager
def _admitted(user: int) -> Iterator[bool]:
    with _counting:
        admitted = _under_way[user] < MOST_AT_ONCE
        _under_way[user] += admitted
    try:
        yield admitted
    finally:
        with _counting:
            _under_way[user] -= admitted


@contextmanager
def _turn(user: int) -> Iterator[None]:
    """The lock is in Postgres, so that it holds across web processes and ends with its own."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtext('turn'), %s::int)", [user])
    session = connection.connection
    try:
        yield
    finally:
        with suppress(psycopg.Error):  # a lost session has let go already
            session.execute("SELECT pg_advisory_unlock(hashtext('turn'), %s::int)", [user])
