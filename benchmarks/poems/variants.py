"""Table 2 of Agarwal and Kann in miniature: held-out perplexity of the six training variants.

Each is a small model that reads its share of the verse the same number of times.
Run it again to resume.
"""

import shutil
import sys
import time
from argparse import ArgumentParser
from pathlib import Path
from random import Random

from generation.poet.network import Size
from generation.poet.stanzas import stanzas_of
from generation.poet.training import BATCH, SMALL, Variant, new_model, train_language_model
from generation.training import Paused, Run
from generation.verse import read_poems, read_prose

SIZES = SMALL._replace(words=3000, more_topics=1, language=Size(64, 128, 1, 0.0))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("verse", type=Path)
    parser.add_argument("prose", type=Path)
    parser.add_argument("folder", type=Path, help="for checkpoints")
    parser.add_argument("--stanzas", type=int, default=5000)
    parser.add_argument("--passes", type=int, default=3)
    parser.add_argument("--minutes", type=float, default=float("inf"))
    args = parser.parse_args()
    deadline = time.monotonic() + 60 * args.minutes
    poems = list(read_poems([args.verse]))
    stanzas = Random(0).sample(list(stanzas_of(p for p in poems if not p.held_out)), args.stanzas)
    test = list(stanzas_of(poem for poem in poems if poem.held_out and poem.topics))
    gold, prose = sum(bool(stanza.topic) for stanza in stanzas), read_prose(args.prose)
    print(f"{len(stanzas)} stanzas, {gold} with gold topics; {len(test)} held out")
    variants = {
        name + "+-"[not topics]: Variant(topics, silver, text)
        for name, silver, text in [
            ("GOLD", False, ""),
            ("PRED/GOLD", True, ""),
            ("WIKI", True, prose),
        ]
        for topics in (True, False)
    }
    runs = [Run(args.folder / "variants", str(number), deadline) for number in range(len(variants))]
    for run, (name, variant) in zip(runs, variants.items(), strict=True):
        run.folder.mkdir(parents=True, exist_ok=True)
        # Neither the vectors nor the pretraining on prose depends on the variant.
        for stage in ("vectors", "prose"):
            made = sorted(run.folder.parent.glob(f"*/{stage}.safetensors"))
            if made and not (run.folder / made[0].name).exists():
                shutil.copy(made[0], run.folder)
        model = new_model(run, stanzas, None, SIZES)
        steps = args.passes * (len(stanzas) if variant.silver else gold) // BATCH
        try:
            train_language_model(run, model, stanzas, [], variant, SIZES, steps)
        except Paused as paused:
            sys.exit(str(paused))
        print(f"| {name} | {model.perplexity(test, variant.topics):.1f} |", flush=True)


if __name__ == "__main__":
    main()
