"""Time one user's import of a poem, on an idle site and while another takes all that she may.

python -m benchmarks.fairness ../shared/data/background/en.tar.xz [--memory]

The other user has a quota of 300 MB, and deletes a corpus when it is full. She keeps twenty runs
under way: imports, scans of every pattern for the most results, studies and censuses. On sixteen
more connections she searches, tries long poems, exports, imports claims and makes releases.
The time is from the upload to the finished scan.

With --memory nothing is timed: she does each thing once, to a work of the largest size allowed.
"""

import gzip
import json
import random
import re
import subprocess
import sys
import tarfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil
from requests import Response

from benchmarks.hosting import Visitor, family, hosted
from detection.options import PATTERN_NAMES

ROUNDS, CONNECTIONS = 9, 16
POEM = next((Path(__file__).parents[1] / "acrostica/sample").glob("Blake*")).read_bytes()
Deeds = dict[str, Callable[[], Response]]


def head(text: bytes, size: int) -> bytes:
    return text[: text.rindex(b"\n", 0, size)]


class Glutton:
    def __init__(self, visitor: Visitor, text: bytes) -> None:
        self.visitor, self.text, self.chance = visitor, text, random.Random(1)
        self.corpora = [visitor.new_corpus() for _ in range(2)]
        for corpus, size in zip(self.corpora, (2_000_000, 12_000_000), strict=True):
            visitor.ranked(visitor.upload(corpus, "scanned.txt", head(text, size))["id"])
        self.team = visitor("POST", "teams/", json={"name": "Hers"})["id"]
        labels = Path(__file__).parents[1] / "workbench/claims/register/acrostid/ru.tsv"
        files = {"files": (labels.name, labels.read_bytes())}
        visitor("POST", f"teams/{self.team}/acrostid/", files=files)
        self.imported: list[int] = []
        self.tally, self.stop = Counter[str](), threading.Event()

    def words(self, count: int) -> list[str]:
        return ["".join(self.chance.choices("aeilnrst", k=7)) for _ in range(count)]

    def start(self, runs: str, **given: object) -> Response:
        corpus = self.chance.choice(self.corpora)
        return self.visitor.send("POST", runs, json={"corpus": corpus, **given})

    def upload(self, name: str, data: bytes) -> Response:
        corpus = self.visitor.new_corpus()
        answer = self.visitor.send(
            "POST", f"corpora/{corpus}/upload/", files={"files": (name, data)}
        )
        self.imported.append(corpus)
        if not answer.ok:
            self.visitor("DELETE", f"corpora/{self.imported.pop()}/")
        return answer

    def runs(self) -> Deeds:
        packed = gzip.compress(head(self.text, 100_000) * 50)
        most = {"patterns": PATTERN_NAMES, "top": 100_000}
        return {
            "import": lambda: self.upload("a.txt", head(self.text, 2_000_000)),
            "compressed import": lambda: self.upload("a.txt.gz", packed),
            "scan": lambda: self.start("scans/", **most),
            "word list": lambda: self.start("scans/", **most, words=self.words(1)),
            "study": lambda: self.start("studies/", pattern="word"),
            "census": lambda: self.start("censuses/", pattern="word"),
        }

    def requests(self) -> Deeds:
        send, poem = self.visitor.send, head(self.text, 99_000).decode()
        claims = "\n".join(["acrostic,work", *(f"{word},scanned" for word in self.words(2000))])
        search = {"q": ",".join(self.words(500)), "one_error": "true"}
        return {
            "search": lambda: send("GET", "/search/", params=search),
            "table of hits": lambda: send("GET", "search.xlsx?q=t?e&table=hits"),
            "long poem": lambda: send("POST", "try/", json={"poem": poem}),
            "export": lambda: send("GET", "/export.xlsx"),
            "claims": lambda: send("POST", "claims/upload/", files={"file": ("a.csv", claims)}),
            "release": lambda: send("POST", "releases/", json={"team": self.team}),
        }

    def keep_doing(self, deeds: Deeds) -> None:
        while not self.stop.is_set():
            answer = deeds[kind := self.chance.choice(list(deeds))]()
            self.tally[kind if answer.ok else f"refused with {answer.status_code}"] += 1
            if not answer.ok:
                if "would exceed" in answer.text and self.imported:
                    self.visitor("DELETE", f"corpora/{self.imported.pop(0)}/")
                else:
                    assert re.search("under way|Try again|since release", answer.text), answer.text
                time.sleep(1)  # as Retry-After asks


def largest_process(server: subprocess.Popen) -> float:
    """The most megabytes that any has ever held."""
    peaks = [0]
    for process in family(server.pid):
        with suppress(OSError, psutil.Error, IndexError):
            status = Path(f"/proc/{process.pid}/status").read_text()
            peaks.append(int(status.split("VmHWM:")[1].split()[0]))
    return max(peaks) / 1024


def strain(server: subprocess.Popen, visitor: Visitor, text: bytes) -> None:
    def done(name: str, outcome: object) -> None:
        print(f"{name}: {outcome}; largest process so far {largest_process(server):.0f} MB")

    def run(runs: str, **given: object) -> None:
        pk = visitor("POST", runs, json={"corpus": corpus, **given})["id"]
        while (state := visitor("GET", f"{runs}{pk}/"))["status"] in ("queued", "running"):
            time.sleep(0.5)
        done(f"{runs} {given.get('pattern', 'all')}", state["error"] or state["status"])

    visitor.ranked(visitor.upload(corpus := visitor.new_corpus(), "one.txt", text)["id"])
    done("import", "finished")
    for pattern in ("line", "word", "mesostich"):
        run("studies/", pattern=pattern, shuffles=2)
        run("censuses/", pattern=pattern, shortest=6)
        while (found := visitor("GET", f"search/?q=t?e&pattern={pattern}")).get("pending"):
            time.sleep(0.5)
        done(f"search/ {pattern}", found.get("detail") or f"{found['found']:,} hits")
        for hit in found.get("results", [])[:1]:
            done("its first hit", visitor.send("GET", hit["url"].partition("/v1/")[2]).reason)
    run("scans/", patterns=PATTERN_NAMES, top=100_000)


def main(background: Path, memory: bool) -> None:
    text, size = bytearray(), 32_000_000 if memory else 12_000_000
    with tarfile.open(background) as archive:
        for row in (row for file in map(archive.extractfile, archive) if file for row in file):
            text += json.loads(row)["text"].encode() + b"\n\n\n"
            if len(text) > size:
                break
    with hosted() as host:
        server, (poet, other) = host.serve(
            "poet", "glutton", ACROSTICA_QUOTA_GB="1" if memory else "0.3"
        )
        if memory:
            return strain(server, other, head(bytes(text), size))

        def timed(pause: float) -> float:
            time.sleep(pause)
            corpus, start = poet.new_corpus(), time.perf_counter()
            poet.ranked(poet.upload(corpus, "London.txt", POEM)["id"])
            return time.perf_counter() - start

        glutton = Glutton(other, bytes(text))
        idle = [timed(0.3) for _ in range(2 + ROUNDS)][2:]
        with ThreadPoolExecutor(1 + CONNECTIONS) as threads:
            try:
                deeds = [glutton.runs(), *[glutton.requests()] * CONNECTIONS]
                doing = [threads.submit(glutton.keep_doing, each) for each in deeds]
                time.sleep(3)
                busy = [timed(0.6) for _ in range(3 * ROUNDS)]
                for ended in (each for each in doing if each.done()):
                    ended.result()
                peak = largest_process(server)
            finally:
                glutton.stop.set()
                host.stop(server)
    print(f"The other user's requests: {dict(glutton.tally)}")
    for name, taken in (("idle", idle), ("busy", busy)):
        print(f"{name}: median {median(taken):.2f} s, slowest {max(taken):.2f} s")
    print(f"{median(busy) / median(idle):.1f} times; largest process {peak:.0f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--memory" in sys.argv)
