"""A polite client of the MediaWiki API, which reaches only the hosts that are allowed."""

import gzip
import json
import os
import re
import time
import zlib
from collections.abc import Callable, Iterator
from email.utils import mktime_tz, parsedate_tz
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from acrostica.errors import Refusal

ATTEMPTS = 6
FIRST_WAIT, LONGEST_WAIT, TIMEOUT = 5.0, 300.0, 60.0  # seconds
MAX_RESPONSE = 64 << 20

_WIKIMEDIA = re.compile(
    r"(?:[a-z0-9-]+\.){0,2}(?:wikisource|wikipedia|wikibooks|wikiquote|wikiversity|wikivoyage"
    r"|wikinews|wiktionary)\.org"
)


def is_wikimedia(host: str) -> bool:
    return bool(_WIKIMEDIA.fullmatch(host))


def check_host(url: str) -> None:
    """The whole authority must match, so neither a port nor a user name can slip through."""
    parts = urlsplit(url)
    host = parts.netloc.lower()
    listed = os.environ.get("ACROSTICA_WIKI_HOSTS", "").lower().replace(",", " ").split()
    if parts.scheme == "https" and is_wikimedia(host):
        return
    if parts.scheme not in ("http", "https") or host not in listed:
        raise Refusal(
            f"{parts.scheme}://{host} is not a Wikimedia wiki, and the operator has not listed it "
            "in ACROSTICA_WIKI_HOSTS."
        )


class _CheckedRedirects(HTTPRedirectHandler):
    def redirect_request(self, request: Request, *args: Any) -> Request | None:  # type: ignore[override]
        check_host(args[-1])
        return super().redirect_request(request, *args)


class _Busy(Exception):
    """The cause, and the Retry-After header if there was one."""


class Api:
    def __init__(self, endpoint: str, contact: str, check_cancelled: Callable[[], None]) -> None:
        check_host(endpoint)
        self.endpoint, self.check_cancelled = endpoint, check_cancelled
        contact = " ".join(contact.split()).encode("ascii", "backslashreplace").decode()
        self.headers = {"User-Agent": f"Acrostica/1 ({contact})", "Accept-Encoding": "gzip"}
        self.opener = build_opener(_CheckedRedirects)

    def query(self, **parameters: str | int) -> Iterator[dict[str, Any]]:
        """Each instalment of the answer."""
        parameters |= {"action": "query", "format": "json", "formatversion": 2, "maxlag": 5}
        going_on: dict[str, str] = {}
        seen = set()
        while True:
            answer = self._retried(f"{self.endpoint}?{urlencode(parameters | going_on)}")
            yield answer.get("query", {})
            if not (going_on := answer.get("continue", {})):
                return
            if repr(going_on) in seen:
                raise Refusal("The wiki keeps sending the same part of its answer.")
            seen.add(repr(going_on))

    def _retried(self, url: str) -> dict[str, Any]:
        attempt = 0
        while True:
            self.check_cancelled()
            try:
                return self._get(url)
            except _Busy as busy:
                cause, retry_after = busy.args
            wait = _seconds(retry_after) if retry_after else FIRST_WAIT * 2**attempt
            attempt += 1
            if attempt == ATTEMPTS or wait > LONGEST_WAIT:
                raise Refusal(f"The wiki is not answering ({cause}). Try again later.")
            until = time.monotonic() + wait
            while (left := until - time.monotonic()) > 0:
                self.check_cancelled()
                time.sleep(min(left, 1))

    def _get(self, url: str) -> dict[str, Any]:
        try:
            with self.opener.open(Request(url, headers=self.headers), timeout=TIMEOUT) as response:
                zipped = response.headers.get("Content-Encoding") == "gzip"
                body = (gzip.GzipFile(fileobj=response) if zipped else response).read(
                    MAX_RESPONSE + 1
                )
        except HTTPError as error:
            error.close()
            if error.code == 429 or error.code >= 500:
                raise _Busy(f"HTTP {error.code}", error.headers.get("Retry-After")) from error
            raise Refusal(f"{self.endpoint} answered with HTTP {error.code}.") from error
        except (OSError, HTTPException, EOFError, zlib.error) as error:
            raise _Busy(getattr(error, "reason", error), None) from error
        if len(body) > MAX_RESPONSE:
            raise Refusal(f"The wiki sent an answer of over {MAX_RESPONSE >> 20} MB.")
        answer: dict[str, Any] = json.loads(body)
        if fault := answer.get("error"):
            if fault.get("code") in ("maxlag", "ratelimited"):
                raise _Busy(fault.get("info"), response.headers.get("Retry-After"))
            raise Refusal(f"The wiki refused the request: {fault.get('info')}")
        return answer


def _seconds(retry_after: str) -> float:
    if retry_after.strip().isdecimal():
        return int(retry_after)
    date = parsedate_tz(retry_after)
    return mktime_tz(date) - time.time() if date else FIRST_WAIT
