"""Time a large scan by one worker and by two, each with one core and a network and folder apart.

sudo python -m benchmarks.workers BACKGROUND_FOLDER [LINES]

Postgres runs in a third network namespace, so the machine's own network is left alone.
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import psutil

from acrostica.database import embedded
from acrostica.home import cache_folder
from benchmarks.copies import write_copies
from benchmarks.hosting import Host, hosted

ROUNDS = 5
START = """
from detection.app.services.scans import start_scan
start_scan(corpus=Corpus.objects.get(), user=None)
"""
RANKING = """
SELECT md5(string_agg(concat_ws('|', rank, finding_id, letters, score, expected_by_chance), ','
    ORDER BY rank)) FROM detection_candidate WHERE scan_id = %s
"""


def start_worker(host: Host, number: int) -> subprocess.Popen:
    folder = host.folder / f"worker-{number}"
    shutil.copytree(cache_folder(), folder / "cache")  # spares it compiling the kernels
    here, there = f"10.0.{number}.1", f"10.0.{number}.2"
    link = f"worker-{number}"
    inside = (
        f"until ip address add {there}/24 dev wire 2>/dev/null; do sleep 0.1; done;"
        f' ip link set wire up; exec taskset -c {number} "$@"'
    )
    worker = host.start(
        *("worker", "--workers", 1),
        prefix=("unshare", "--net", "sh", "-c", inside, "sh"),
        DATABASE_URL=host.cluster.url.replace("127.0.0.1", here),
        ACROSTICA_HOME=str(folder),
        ACROSTICA_CACHE=str(folder / "cache"),
        TMPDIR=str(folder),
    )
    while Path(f"/proc/{worker.pid}/ns/net").readlink() == Path("/proc/self/ns/net").readlink():
        time.sleep(0.01)
    for command in (
        f"link add {link} type veth peer name wire netns {worker.pid}",
        f"address add {here}/24 dev {link}",
        f"link set {link} up",
    ):
        subprocess.run(["ip", *command.split()], check=True)
    return worker


def others_cpu(host: Host) -> float:
    machine = psutil.cpu_times()
    return float(machine.user + machine.nice + machine.system - host.cpu())


def scan(host: Host) -> tuple[float, str]:
    host.run("shell", "--command", START)
    before, start = others_cpu(host), time.perf_counter()
    latest = "SELECT id, status, extract(epoch FROM ended - started) FROM detection_scan"
    while (row := host.sql(f"{latest} ORDER BY id DESC LIMIT 1")[0])[2] is None:
        time.sleep(1)
    assert row[1] == "finished", row
    cores = max(others_cpu(host) - before, 0) / (time.perf_counter() - start)
    print(f"  {row[2]:.2f} s, while other programs used {cores:.1f} cores", flush=True)
    return float(row[2]), host.sql(RANKING, row[0])[0][0]


def main(background: Path, lines: int) -> None:
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    embedded.SETTINGS["listen_addresses"] = "0.0.0.0"  # of this namespace
    with hosted() as host:
        with (host.cluster.data / "pg_hba.conf").open("a") as rules:
            rules.write("host all all 10.0.0.0/16 scram-sha-256\n")
        host.sql("SELECT pg_reload_conf()")
        write_copies(background, host.folder / "texts", lines)
        host.run("ingest", host.folder / "texts", "--corpus", "copies")
        times, rankings = [], {host.sql(RANKING, 1)[0][0]}
        for number in range(2):
            start_worker(host, number)
            host.await_workers(3 * (number + 1))  # a process for each queue
            while host.sql("SELECT 1 FROM procrastinate_jobs WHERE status = 'todo' LIMIT 1"):
                time.sleep(0.2)
            scan(host)  # the new worker loads the ranker
            seconds, found = zip(*(scan(host) for _ in range(ROUNDS)), strict=True)
            times.append(median(seconds))
            rankings.update(found)
            print(f"{number + 1} worker(s): {times[-1]:.2f} s, the median of {ROUNDS}", flush=True)
        print(f"Two are {times[0] / times[1]:.2f} times as fast as one.")
        print("The rankings are identical." if len(rankings) == 1 else "THE RANKINGS DIFFER.")


if __name__ == "__main__":
    if sys.argv[1] != "--inside":
        again = [sys.executable, "-m", "benchmarks.workers", "--inside", *sys.argv[1:]]
        os.execvp("unshare", ["unshare", "--net", *again])
    main(Path(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 20_000_000)
