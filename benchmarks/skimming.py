"""What a default scan loses by skimming, against one that reads every letter.

python -m benchmarks.skimming en=FOLDER fr=FOLDER
"""

import sys
from unittest.mock import patch

from corpora.reading import read_works
from corpora.source import Report
from corpora.work import Work
from detection.options import ScanOptions
from detection.ranker import default
from detection.ranker.first_pass import whole
from detection.ranking import rank_works


def ranked(works: list[Work], code: str) -> list[tuple[object, ...]]:
    acrostics = rank_works(works, ScanOptions(code, top=100_000)).acrostics
    return [(a.work, a.pattern, *a.cells, round(a.score, 1)) for a in acrostics]


def main() -> None:
    print("    results  lost or changed of the first 100, 1,000 and all")
    for code, folder in (corpus.split("=", 1) for corpus in sys.argv[1:]):
        works = list(read_works([folder], Report(), code))
        kept = set(ranked(works, code))
        with patch.object(default, "skim", lambda strand, bounds, *_: whole(bounds)):
            every = ranked(works, code)
        lost = [result not in kept for result in every]
        print(f"{code:3}{len(every):8}", *(sum(lost[:top]) for top in (100, 1000, None)))


if __name__ == "__main__":
    main()
