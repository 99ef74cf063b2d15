"""Many readers on a site while it imports a corpus: errors, and times beside an idle site's.

    python benchmarks/readers.py SMALL_CORPUS LARGE_CORPUS [--readers 200] [--seconds 15]

It starts its own site, on loopback, with an embedded database in a temporary folder.
"""

import argparse
import json
import os
import random
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from http.cookies import SimpleCookie
from pathlib import Path
from urllib.parse import urlsplit

ACROSTICA = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
PAUSE = 2  # at most this many seconds between a reader's pages


def crowd(
    name: str, port: int, cookie: str, paths: list[str], readers: int, going: Callable[[], bool]
) -> None:
    def read(seed: int) -> list[tuple[int | str, float]]:
        chance, visits = random.Random(seed), []
        connection = HTTPConnection("127.0.0.1", port, timeout=120)
        while going():
            time.sleep(chance.uniform(0, PAUSE))
            start = time.perf_counter()
            try:
                connection.request("GET", chance.choice(paths), headers={"Cookie": cookie})
                (response := connection.getresponse()).read()
                outcome: int | str = response.status
            except (OSError, HTTPException) as error:
                outcome = type(error).__name__
                connection.close()
            visits.append((outcome, time.perf_counter() - start))
        return visits

    start = time.perf_counter()
    with ThreadPoolExecutor(readers) as pool:
        visits = [visit for reader in pool.map(read, range(readers)) for visit in reader]
    cuts = statistics.quantiles((seconds for _, seconds in visits), n=20)
    print(
        f"{name}: {len(visits)} requests in {time.perf_counter() - start:.0f} s, "
        f"median {cuts[9]:.2f} s, 95th percentile {cuts[18]:.2f} s, "
        f"outcomes {dict(Counter(outcome for outcome, _ in visits))}"
    )


def measure(arguments: argparse.Namespace, port: int, link: str) -> None:
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("GET", urlsplit(link).path)
    (response := connection.getresponse()).read()
    cookies = SimpleCookie("; ".join(response.headers.get_all("Set-Cookie", [])))
    cookie = f"acrostica={cookies['acrostica'].value}"
    connection.request("GET", "/api/v1/candidates/", headers={"Cookie": cookie})
    best = json.load(connection.getresponse())["results"]
    paths = ["/", "/corpora/", "/api/v1/candidates/", "/api/v1/corpora/"] * 5
    paths += [f"/findings/{candidate['finding']}/" for candidate in best[:10]]

    end = time.monotonic() + arguments.seconds
    crowd("idle", port, cookie, paths, arguments.readers, lambda: time.monotonic() < end)
    ingest = subprocess.Popen([*ACROSTICA, "ingest", arguments.large, "--corpus", "large"])
    crowd("importing", port, cookie, paths, arguments.readers, lambda: ingest.poll() is None)
    print(f"The import ended with status {ingest.returncode}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("small")
    parser.add_argument("large")
    parser.add_argument("--readers", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=15, help="of reading before the import")
    arguments = parser.parse_args()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(ACROSTICA_HOME=home, ACROSTICA_URL="", DATABASE_URL="")
        command = [*ACROSTICA, "serve", arguments.small, "--port", str(port)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as site:
            try:
                link = next(line.strip() for line in site.stdout or () if "http://" in line)
                measure(arguments, port, link)
            finally:
                site.terminate()


if __name__ == "__main__":
    main()
