"""Score the ranking benchmark with each kind of evidence taken away in turn.

python -m benchmarks.ablation EVALUATION/score.py en=BUILT_EN fr=BUILT_FR

Each folder is one that the benchmark's build.py wrote. Prints F1 / whole.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from corpora.reading import read_works
from corpora.source import Report
from detection.options import ScanOptions
from detection.ranker import default, priors, weighing
from detection.ranker.names import no_names
from detection.ranker.runs import NEVER
from detection.ranking import rank_works


def _by_language(letters: Any, bounds: Any, frequencies: Any, copying: Any) -> Any:
    return -np.log(frequencies[letters])


WITHOUT: dict[str, Any] = {
    "nothing": nullcontext(),
    "boundaries": patch.object(priors, "LAYOUT", priors.NO_LAYOUT),
    "nearby letters": patch.object(weighing, "surprise", _by_language),
    "names in the work": patch.object(
        default, "match_names", lambda letters, *_: no_names(len(letters))
    ),
    "unknown words": patch.multiple(priors, UNKNOWN_WORD=NEVER, GARBLE=NEVER),
    "mending": patch.object(priors, "FAULT", NEVER),
    "--method paper": nullcontext(),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scorer", type=Path)
    parser.add_argument("built", nargs="+", metavar="LANGUAGE=FOLDER")
    args = parser.parse_args()
    table: dict[str, list[str]] = {name: [] for name in WITHOUT}
    for code, folder in (built.split("=", 1) for built in args.built):
        works = list(read_works([Path(folder, "corpus")], Report(), code))
        for name, change in WITHOUT.items():
            method = "paper" if "paper" in name else "default"
            with change, tempfile.NamedTemporaryFile("w", suffix=".jsonl") as ranking:
                options = ScanOptions(code, ("line",), method, cues=False, top=3000)
                for a in rank_works(works, options).acrostics:
                    print(json.dumps({"document": a.document, "letters": a.letters}), file=ranking)
                ranking.flush()
                scored = subprocess.check_output(
                    [sys.executable, args.scorer, folder, ranking.name]
                )
            table[name].append("{f1:.2f} / {whole:.2f}".format(**json.loads(scored)))
    for name, figures in table.items():
        print(f"| {name} | {' | '.join(figures)} |")


if __name__ == "__main__":
    main()
