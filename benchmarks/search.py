"""Time the search page against an empty signed-in page. It loads as benchmarks/pages.py does.

DATABASE_URL=postgres:///scratch python benchmarks/search.py BACKGROUND
"""

import argparse
import random
import statistics
import time
from collections import defaultdict
from pathlib import Path

from pages import Client, Corpus, call_command, load, owner, path, render, urlpatterns

# isort: split
from detection.options import DEFAULT_PATTERNS
from detection.services.search_index import refresh

WORDS = "mars satan amor anna laura maria dante λευκη анна lux elizabeth amphitruo"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("background", type=Path)
    parser.add_argument("--rounds", type=int, default=60)
    args = parser.parse_args()
    call_command("migrate", verbosity=0)
    load(args.background)
    for corpus in Corpus.objects.values_list("pk", flat=True):
        for pattern in DEFAULT_PATTERNS:
            refresh(corpus, pattern)
    urlpatterns.append(path("empty/", lambda request: render(request, "base.html")))
    client = Client(headers={"host": "localhost"})
    client.force_login(owner())
    addresses = {
        "empty page": "/empty/",
        "word": "/search/?q={0}",
        "wildcard": "/search/?q={1}?{2}",
        "one error": "/search/?q={0}&one_error=true",
    }
    pick, times = random.Random(0).choice, defaultdict(list)
    for _ in range(1 + args.rounds):  # the first compiles the templates
        word = pick(WORDS.split())
        for name, address in addresses.items():
            began = time.perf_counter()
            response = client.get(address.format(word, word[:2], word[2:]))
            times[name].append(1000 * (time.perf_counter() - began))
            assert response.status_code == 200, (name, word, response.status_code)
    print(f"{'':16}{'median ms':>10}{'ratio':>7}{'95th ms':>10}{'ratio':>7}")
    figures = {name: statistics.quantiles(taken[1:], n=20)[9::9] for name, taken in times.items()}
    for name, pair in figures.items():
        ratios = zip(pair, figures["empty page"], strict=True)
        print(f"{name:16}" + "".join(f"{ms:10.1f}{ms / empty:7.1f}" for ms, empty in ratios))


if __name__ == "__main__":
    main()
