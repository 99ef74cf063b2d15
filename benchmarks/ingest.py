"""Time `ingest`, and `rescan` by a running worker, against AcrosticSleuth's scan of the same files.

python -m benchmarks.ingest [--peer AcrosticSleuth.jar] en=FOLDER fr=FOLDER
"""

import subprocess
import time
from argparse import ArgumentParser
from statistics import median

from benchmarks.hosting import Cost, hosted

ROUNDS = 3


def peer_seconds(jar: str, language: str, folder: str) -> float:
    options = ["-input", folder, "-language", language.upper(), "--wikisource", "-workers", "2"]
    start = time.perf_counter()
    subprocess.run(["java", "-jar", jar, *options], check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="the jar; without it, only our times are printed")
    parser.add_argument("corpora", nargs="+", metavar="LANGUAGE=FOLDER")
    arguments = parser.parse_args()
    for language, folder in (corpus.split("=") for corpus in arguments.corpora):
        peer = arguments.peer and peer_seconds(arguments.peer, language, folder)
        if peer:
            print(f"{language}  AcrosticSleuth      {peer:6.2f} s")

        def show(
            name: str, costs: list[Cost], language: str = language, peer: float = peer
        ) -> None:
            seconds, cpu, _ = map(median, zip(*costs, strict=True))
            ratio = f"  {peer / seconds:5.1f} times as fast" if peer else ""
            print(
                f"{language}  {name:<19} {seconds:6.2f} s  {cpu:5.2f} s of CPU{ratio}", flush=True
            )

        with hosted() as host:
            ingest = ("ingest", folder, "--language", language, "--corpus")
            show("ingest", [host.run(*ingest, number) for number in range(ROUNDS)])
            show("ingest, unchanged", [host.run(*ingest, 0) for _ in range(ROUNDS)])
            show("rescan, no worker", [host.run("rescan", 0) for _ in range(ROUNDS)])
            host.start("worker", "--workers", 2)
            host.await_workers(4)
            host.run("rescan", 0)  # the workers load the ranker
            commands = [host.run("rescan", 0) for _ in range(2 * ROUNDS + 1)]
            show("rescan command", commands)
            spans = host.sql(
                "SELECT extract(epoch FROM ended - started)::float FROM detection_scan"
                " ORDER BY id DESC LIMIT %s",
                len(commands),
            )
            queued = [cost._replace(seconds=s) for cost, (s,) in zip(commands, spans, strict=True)]
            show("  queued to ranked", queued)


if __name__ == "__main__":
    main()
