"""Simulated annotators against a real server, then exports at ten times the size.

python -m benchmarks.labelling load TEXT_FOLDER [ANNOTATORS] [SECONDS]
python -m benchmarks.labelling export TEXT_FOLDER 100_000 1_000_000
python -m benchmarks.labelling release TEXT_FOLDER 100_000 1_000_000
"""

import http.client
import json
import os
import random
import socket
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import uuid4

import django
import numpy as np
import psutil

from benchmarks.hosting import Host, family, hosted

JUDGEMENTS = 5
RETRIED = 0.05  # the share of verdicts that are sent twice
EMPTY_PAGE = "/try/"  # the lightest that needs signing in: a blank form

# One more row of `table` for each number, like those that are there. Ids are made from the number.
COPY = """
SET session_replication_role = replica;
INSERT INTO {table} SELECT copy.*
FROM (SELECT t FROM {table} t WHERE {original} LIMIT 1) one, generate_series({first}, {last}) n,
    jsonb_populate_record(one.t, jsonb_build_object({changes})) copy"""


class Browser:
    """One signed-in person, with one connection to the server."""

    def __init__(self, port: int, user: Any) -> None:
        from django.test import Client

        (client := Client()).force_login(user)
        csrf = uuid4().hex
        cookies = [f"{name}={cookie.value}" for name, cookie in client.cookies.items()]
        self.headers = {
            "Cookie": "; ".join([*cookies, f"csrftoken={csrf}"]),
            "X-CSRFToken": csrf,
            "Content-Type": "application/json",
        }
        self.connection = http.client.HTTPConnection("127.0.0.1", port)
        self.times: dict[str, list[float]] = defaultdict(list)

    def open(self, path: str, body: Any = None) -> http.client.HTTPResponse:
        method, sent = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        self.connection.request(method, path, sent, self.headers)
        if (response := self.connection.getresponse()).status >= 300:
            raise SystemExit(f"{path}: {response.status} {response.read()[:300]!r}")
        return response

    def ask(self, name: str, path: str, body: Any = None) -> Any:
        start = time.perf_counter()
        answer = self.open(path, body).read()
        self.times[name].append(time.perf_counter() - start)
        return body and json.loads(answer)


def set_up(host: Host, texts: str, annotators: int, size: int) -> tuple[Any, list[Browser]]:
    host.run("ingest", texts, "--corpus", "texts", "--top", size)
    os.environ |= {"DATABASE_URL": host.cluster.url, "ACROSTICA_HOME": str(host.folder)}
    os.environ["DJANGO_SETTINGS_MODULE"] = "acrostica.settings"
    django.setup()
    from acrostica.accounts.models import User
    from acrostica.accounts.users import owner
    from annotation.app.services.campaigns import create_campaign
    from annotation.app.services.teams import create_team

    team = create_team(name="Simulated", owner=(curator := owner()))
    people = [User.objects.create(username=f"simulated-{n}") for n in range(annotators)]
    for person in people:
        team.members.create(user=person, role="curator")
    campaign = create_campaign(
        team=team, curator=curator, corpus=curator.corpora.get(), size=size, judgements=JUDGEMENTS
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    host.start("serve", "--port", port, "--workers", 1)
    host.await_workers(1)
    while True:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return campaign, [Browser(port, person) for person in people]
        time.sleep(0.2)


def annotate(browser: Browser, campaign: int, seconds: int) -> set[str]:
    """As the labelling page does. Returns the submissions that the server acknowledged."""
    queue: list[str] = []
    acknowledged, start = set(), time.monotonic() + random.random()
    for second in range(seconds):
        time.sleep(max(0, start + second - time.monotonic()))
        if len(queue) <= 2:
            handed = browser.ask("next", f"/api/v1/campaigns/{campaign}/next/", {"count": 8})
            queue += [item["id"] for item in handed["results"] if item["id"] not in queue]
        if queue:
            judgement = random.choice(["intentional", "accidental", "unsure"])
            verdict = {"item": queue.pop(0), "judgement": judgement, "submission": str(uuid4())}
            for _ in range(1 + (random.random() < RETRIED)):
                browser.ask("verdict", "/api/v1/verdicts/", verdict)
            acknowledged.add(verdict["submission"])
    return acknowledged


def load(host: Host, texts: str, annotators: int = 50, seconds: int = 30) -> None:
    campaign, browsers = set_up(host, texts, annotators + 1, annotators * seconds // JUDGEMENTS)
    visitor, *browsers = browsers

    def visit(name: str, count: int, pause: float) -> None:
        for _ in range(count):
            visitor.ask(name, EMPTY_PAGE)
            time.sleep(pause)

    with ThreadPoolExecutor(len(browsers)) as pool:  # every process and thread gets to load
        list(pool.map(lambda browser: browser.ask("warming", EMPTY_PAGE), browsers))
    visit("empty page, idle server", 200, 0.01)
    with ThreadPoolExecutor(len(browsers) + 1) as pool:
        started, cpu = time.monotonic(), host.cpu()
        pool.submit(visit, "empty page, under the load", 5 * seconds, 0.18)
        sent = set().union(*pool.map(lambda b: annotate(b, campaign.pk, seconds), browsers))
        elapsed, cpu = time.monotonic() - started, host.cpu() - cpu

    stored = host.sql("SELECT submission::text, item_id, scholar_id FROM annotation_verdict")
    doubled = len(stored) - len({row[1:] for row in stored})
    over = sum(n > JUDGEMENTS for n in Counter(item for _, item, _ in stored).values())
    print(
        f"{annotators} annotators gave {len(sent):,} verdicts on {campaign.item_count} items in "
        f"{elapsed:.0f} s: {len(sent - {row[0] for row in stored})} lost, {doubled} doubled, "
        f"{over} items over quota; the server and Postgres used {cpu / elapsed:.2f} cores"
    )
    times = {name: [t for b in browsers for t in b.times[name]] for name in ("verdict", "next")}
    slow = {}
    for name, taken in (times | visitor.times).items():
        median, slow[name] = np.percentile(taken, [50, 95]) * 1000
        print(f"  {name:28} median {median:6.1f} ms, 95th percentile {slow[name]:6.1f} ms")
    for name in visitor.times:
        print(f"  a verdict against the {name}: {slow['verdict'] / slow[name]:.1f} times")


def measured(host: Host, name: str, action: Callable[[], str]) -> None:
    """Do it, and report the most memory that any process of the server held meanwhile."""
    processes, done, peak = family(host.started[0].pid), threading.Event(), 0
    start = time.perf_counter()
    with ThreadPoolExecutor(1) as pool:
        (result := pool.submit(action)).add_done_callback(lambda _: done.set())
        while not done.wait(0.05):
            with suppress(psutil.Error):
                peak = max(peak, *(process.memory_info().rss for process in processes))
    seconds = time.perf_counter() - start
    print(f"  {name}: {result.result()} in {seconds:.1f} s, {peak / 1e6:.0f} MB", flush=True)


def export(host: Host, texts: str, *sizes: int, releasing: bool = False) -> None:
    """Sizes are in verdicts. A release has a finding for each JUDGEMENTS of them."""
    campaign, browsers = set_up(host, texts, JUDGEMENTS, 1)
    for browser in browsers:
        verdict = {"item": str(campaign.items.get().pk), "judgement": "intentional"}
        browser.ask("verdict", "/api/v1/verdicts/", verdict)

    def download(path: str) -> str:
        browser.connection.close()  # the server has dropped it while the rows were made
        response, size = browser.open(path), 0
        while piece := response.read(1 << 16):
            size += len(piece)
        return f"{size / 1e6:.0f} MB"

    def release() -> str:
        browser.connection.close()
        browser.ask("release", "/api/v1/releases/", {"team": campaign.team_id})
        while host.sql("SELECT id FROM annotation_team WHERE releasing"):
            time.sleep(0.2)
        browser.connection.close()
        made = json.load(browser.open("/api/v1/releases/"))["results"][0]
        archive = download(f"/api/v1/releases/{made['id']}/files/release.zip/")
        return f"{sum(made['counts']['label'].values()):,} findings, a zip of {archive}"

    have = 1
    for size in sizes:
        multiply(host, have, (have := size // JUDGEMENTS) - 1)
        print(f"{size:,} verdicts")
        if releasing:
            measured(host, "release", release)
        for format in () if releasing else ("csv", "jsonl"):
            path = f"/api/v1/verdicts/export/?format={format}"
            measured(host, format, partial(download, path))


def multiply(host: Host, first: int, last: int) -> None:
    """Add settled items, each with its own finding and verdicts."""
    key = "md5(n::text)"
    tables = [
        (
            "detection_finding",
            "true",
            f"'id', {key}, 'lineage', {key}, 'cells', ARRAY[ARRAY[n, 0, 1]]",
        ),
        ("annotation_datasetrow", "true", f"'id', n + 1, 'key', 'finding-' || {key}"),
        (
            "annotation_item",
            "true",
            f"'id', {key}, 'finding_id', {key}, 'row_id', n + 1, 'position', n",
        ),
    ]
    for seat in range(1, JUDGEMENTS + 1):
        own = f"'id', n * {JUDGEMENTS} + {seat}, 'item_id', {key}"
        tables += [
            ("annotation_verdict", f"id = {seat}", f"{own}, 'submission', {key}"),
            (
                "annotation_seat",
                f"verdict_id = {seat}",
                f"{own}, 'verdict_id', n * {JUDGEMENTS} + {seat}",
            ),
        ]
    for table, original, changes in tables:
        given = {"table": table, "original": original, "changes": changes}
        host.sql(COPY.format(first=first, last=last, **given))
    host.sql("ANALYZE")


if __name__ == "__main__":
    tasks: dict[str, Any] = {"load": load, "export": export}
    tasks["release"] = partial(export, releasing=True)
    with hosted() as running:
        tasks[sys.argv[1]](running, sys.argv[2], *map(int, sys.argv[3:]))
