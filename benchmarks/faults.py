"""Kill processes at seeded moments while a team works, and compare the data with a quiet run's.

python -m benchmarks.faults [--kills 200] [--seed 0]

Each round imports changed texts, scans them, labels candidates and makes a release. Only kills
that land during one of these steps count. The client repeats what was not acknowledged.
"""

import json
import random
import socket
import threading
import time
import uuid
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psutil
import psycopg
import requests

from acrostica.errors import Refusal
from benchmarks.hosting import Host, family, hosted

PATIENCE = 180  # seconds for any one step
PHRASE = "and by clouds drift evening fields golden hills in light morning night over pale rivers"
NAMES = ["margaret", "catherine", "charlotte", "friendship", "constance", "gertrude", "dorothea"]
DATA = {
    "corpus": "SELECT work_count, line_count, size FROM corpora_corpus",
    "versions": """SELECT key, digest, v.id = version_id,
        (SELECT md5(string_agg(data, '' ORDER BY first_line)) FROM corpora_chunk c
         WHERE c.version_id = v.id)
        FROM corpora_work w JOIN corpora_version v ON v.work_id = w.id""",
    "sources": "SELECT digest, number, md5(data) FROM corpora_sourcepart",
    "findings": "SELECT title, pattern, letters, cells::text, present FROM detection_finding",
    "ranking": """SELECT rank, document, cells::text, score, expected_by_chance
        FROM detection_candidate JOIN detection_scan s ON s.id = scan_id WHERE latest""",
    "verdicts": """SELECT f.title, f.cells::text, judgement, outcome FROM annotation_verdict
        JOIN annotation_item i ON i.id = item_id JOIN detection_finding f ON f.id = finding_id""",
    "releases": "SELECT number, counts::text FROM annotation_release",
    "damaged releases": """SELECT name FROM annotation_releasefile f WHERE sha256 <> (
        SELECT encode(sha256(coalesce(string_agg(data, '' ORDER BY id), '')), 'hex')
        FROM annotation_releasepart WHERE file_id = f.id)""",
    "failed runs": """SELECT error FROM corpora_import WHERE status <> 'finished'
        UNION ALL SELECT error FROM detection_scan WHERE status <> 'finished'""",
}
HALF_IMPORTED = """
SELECT key FROM corpora_work w JOIN corpora_version v ON v.id = w.version_id
WHERE line_count IS DISTINCT FROM
    (SELECT sum(stop_line - first_line) FROM corpora_chunk c WHERE c.version_id = v.id)
UNION ALL SELECT name FROM corpora_corpus WHERE work_count <> (SELECT count(*) FROM corpora_work)
"""
UNDER_WAY = """SELECT 1 FROM corpora_import WHERE ended IS NULL
UNION ALL SELECT 1 FROM detection_scan WHERE ended IS NULL"""
# Spares waiting half a minute for each worker that died together with the database.
HASTEN = """UPDATE procrastinate_workers SET last_heartbeat = now() - interval '1 hour'
WHERE last_heartbeat < now() - interval '7 seconds'"""


def texts(turn: int, files: int) -> dict[str, bytes]:
    """About 1.5 MB a file. Each round adds lines above every poem, and a poem to every file."""
    chance = random.Random(0)
    pool = [" ".join(chance.choices(PHRASE.split(), k=7)).capitalize() for _ in range(5000)]
    made = {}
    for file in range(files):
        pages = []
        for page in range(40 + turn):
            chance = random.Random(f"{file} {page}")
            poem = [f"{letter.upper()}a {chance.choice(pool)}" for letter in chance.choice(NAMES)]
            above = [f"Preface {'i' * (n + 1)} of the editor" for n in range(turn)]
            parts = [above, *(chance.choices(pool, k=8) for _ in range(110))]
            parts.insert(chance.randrange(2, 100), ["", *poem, ""])
            body = "\n\n".join(map("\n".join, parts))
            pages.append(f'<doc id="{page}" url="" title="{file}.{page}">\n{body}\n</doc>\n')
        made[f"wiki_{file}"] = "".join(pages).encode()
    return made


class Team:
    """The site, its workers and a user of both."""

    def __init__(self, host: Host, files: int) -> None:
        self.host, self.files, self.acknowledged = host, files, set[str]()
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        host.run("token", "owner")
        self.token = host.output().split()[-1]
        self.site = host.start("serve", "--port", self.port, "--workers", 0)
        self.workers = host.start("worker", "--workers", 2)
        self.importer: Any = None
        self.deadline = time.monotonic() + PATIENCE
        self.corpus = self.until(self.send, "corpora/", name="Poems")["id"]
        self.team = self.until(self.send, "teams/", name="Readers")["id"]

    def send(self, path: str, files: Any = None, **body: Any) -> Any:
        """The answer to a POST, or None if it was not acknowledged."""
        with suppress(requests.RequestException):
            answer = requests.post(
                f"http://127.0.0.1:{self.port}/api/v1/{path}",
                headers={"Authorization": f"Token {self.token}"},
                timeout=PATIENCE,
                **({"data": body, "files": files} if files else {"json": body}),
            )
            if answer.status_code < 500:
                assert answer.ok or "Nothing has changed" in answer.text, answer.text
                return answer.json()
        return None

    def until(self, attempt: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
        while time.monotonic() < self.deadline:
            with suppress(psycopg.OperationalError):
                if result := attempt(*arguments, **named):
                    return result
            time.sleep(0.2)
        raise TimeoutError(self.host.output())

    def settle(self) -> bool:
        self.host.sql(HASTEN)
        assert not self.host.sql(HALF_IMPORTED)
        return not self.host.sql(UNDER_WAY)

    def importing(self, turn: int) -> None:
        """By command or by upload. What was queued must finish without being sent again."""
        made = texts(turn, self.files)
        (folder := self.host.folder / "texts").mkdir(exist_ok=True)
        for name, data in made.items():
            (folder / name).write_bytes(data)

        def attempt() -> bool:
            self.until(self.settle)
            if self.host.sql("SELECT count(*) FROM corpora_import")[0][0] > turn:
                return True
            if turn % 2:
                uploads = [("files", pair) for pair in made.items()]
                self.send(f"corpora/{self.corpus}/upload/", uploads, language="en")
            else:
                paths = sorted(folder.iterdir())
                self.importer = self.host.start("ingest", *paths, "--corpus=Poems", "--language=en")
                while self.importer.poll() is None:
                    self.until(lambda: self.settle() or True)
                    time.sleep(0.2)
            return False

        self.until(attempt)

    def scanning(self, turn: int) -> None:
        patterns = ["line", "stanza", "telestich"][: 1 + turn % 3]
        self.until(self.send, "scans/", corpus=self.corpus, patterns=patterns, top=300)
        self.until(self.settle)

    def labelling(self, turn: int) -> None:
        def campaign() -> Any:
            named = "SELECT id FROM annotation_campaign WHERE name = %s"
            if found := self.host.sql(named, name := f"Round {turn}"):
                return found[0][0]
            given = {"team": self.team, "corpus": self.corpus, "size": 12, "judgements": 1}
            self.send("campaigns/", name=name, **given)
            return None

        address = f"campaigns/{self.until(campaign)}/next/"
        while tasks := self.until(self.send, address)["results"]:
            submission = str(uuid.uuid4())
            judgement = "intentional" if len(tasks[0]["passage"]["letters"]) % 2 else "accidental"
            given = {"item": tasks[0]["id"], "judgement": judgement, "submission": submission}
            self.until(self.send, "verdicts/", **given)
            self.acknowledged.add(submission)

    def releasing(self, turn: int) -> None:
        self.until(self.send, "releases/", team=self.team, notes=f"Round {turn}")

    def kill(self, chance: random.Random) -> str | None:
        """Kill something, start what nothing else would start, and say what it was."""
        importer = self.importer and self.importer.poll() is None and self.importer.pid
        victims = {
            "web process": family(self.site.pid)[1:],
            "worker": family(self.workers.pid)[1:],
            "all workers": family(self.workers.pid),
            "importer": family(importer) if importer else [],
            "Postgres": family(self.host.postgres()),
        }
        names = [name for name, processes in victims.items() if processes]
        name = chance.choices(names, [3 if name == "importer" else 1 for name in names])[0]
        chosen = [chance.choice(victims[name])] if name == "worker" else victims[name]
        for process in chosen:
            with suppress(psutil.Error):
                process.kill()
        if name == "Postgres":
            self.until(self.revive)
        if name == "all workers":
            self.workers.wait()
        if self.workers.poll() is not None:  # as a service manager would
            self.workers = self.host.start("worker", "--workers", 2)
        return name

    def revive(self) -> bool:
        with suppress(Refusal):  # until the last of the old processes has gone
            self.host.cluster.revive()
            return bool(self.host.sql("SELECT 1"))
        return False

    def disturb(self, step: Callable[[int], None], turn: int, seed: int, most: int) -> list[Any]:
        chance, done = random.Random(f"{seed} {turn} {step.__name__}"), threading.Event()
        kills: list[Any] = []

        def killer() -> None:
            # The first comes early; the others also hit what is starting again.
            first = {"importing": 2, "scanning": 0.5, "labelling": 0.3}.get(step.__name__, 0.08)
            while len(kills) < most and not done.wait(chance.uniform(0, 3 if kills else first)):
                kills.append((step.__name__, self.kill(chance)))

        self.deadline = time.monotonic() + PATIENCE
        (thread := threading.Thread(target=killer)).start()
        try:
            step(turn)
        finally:
            done.set()
            thread.join()
        return kills

    def data(self) -> dict[str, Any]:
        stored = {str(row[0]) for row in self.host.sql("SELECT submission FROM annotation_verdict")}
        data = {name: sorted(self.host.sql(query)) for name, query in DATA.items()}
        return data | {"lost verdicts": sorted(self.acknowledged - stored)}


def work(
    files: int, *, seed: int = 0, kills: int = 0, rounds: int = 0, each: int = 6
) -> tuple[dict[str, Any], Counter, int]:
    """Work for some rounds, or until there have been enough kills."""
    with hosted() as host:
        team, landed, turn = Team(host, files), Counter[Any](), 0
        while turn < rounds or landed.total() < kills:
            for step in (team.importing, team.scanning, team.labelling, team.releasing):
                landed.update(team.disturb(step, turn, seed, min(each, kills - landed.total())))
            turn += 1
            print(f"round {turn}, {landed.total()} kills", flush=True)
        return team.data(), landed, turn


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    disturbed, landed, rounds = work(6, seed=arguments.seed, kills=arguments.kills)
    for side in (0, 1):
        print(json.dumps(Counter(kill[side] for kill in landed.elements())))
    quiet, *_ = work(6, rounds=rounds)
    for name, rows in quiet.items():
        odd = set(rows) ^ set(disturbed[name])
        verdict = "the same" if rows == disturbed[name] else f"DIFFERENT: {sorted(odd)[:4]}"
        print(f"{name}: {len(rows):,} rows, {verdict}")
    raise SystemExit(quiet != disturbed)


if __name__ == "__main__":
    main()
