"""Time the scans that were slowest in another checkout of Acrostica, there and here.

python -m benchmarks.versions CHECKOUT FOLDER TEI_FILE

The folder holds English texts. The first scans begin with an empty cache.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.peer import MANAGE, measure

ENGLISH, RUSSIAN = sorted((MANAGE.parent / "acrostica" / "sample").iterdir())[1:]
POEM = "To MARGARET\n\n" + "".join(f"{c}ear light falls on Margaret,\n" for c in "MARGARET")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("checkout", "folder", "tei"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    for root in (args.checkout, MANAGE.parent):
        with tempfile.TemporaryDirectory() as scratch:
            program = "env", f"ACROSTICA_CACHE={scratch}/cache", sys.executable, root / "manage.py"
            english, every = ("--language", "en"), ("--pattern", "all")
            scans: dict[str, tuple[object, ...]] = {
                "first scan": (ENGLISH, *english),
                "first TEI": (args.tei, *english),
                "first Russian": (RUSSIAN, "--language", "ru"),
                "the other patterns' kernels": (ENGLISH, *english, *every),
                "all patterns": (args.folder, *english, *every),
            }
            for copies in (500, 5000):
                (path := Path(scratch, f"{copies}.txt")).write_text(f"{POEM}\n\n" * copies)
                scans[f"{copies} copies"] = path, *english, "--top", 100_000
            for name, options in scans.items():
                seconds, cpu, megabytes = measure(*program, "scan", "--format", "jsonl", *options)
                print(f"{root}, {name}: {seconds:.1f} s, CPU {cpu:.1f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
