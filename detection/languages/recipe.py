"""How the shipped models are made. Each language's file names its sources.

python -m detection.languages.recipe BACKGROUND --libraries CLONES --known TEXTS --also-real TSV
"""

import argparse
import re
from collections import Counter
from collections.abc import Sequence
from graphlib import TopologicalSorter
from importlib import import_module, resources
from itertools import islice
from pathlib import Path

from corpora.languages import LANGUAGES, NAMES, language
from corpora.languages.sources import Loan, Sources
from corpora.text import common_words
from detection.languages.collecting import KnownWorks, background, rows_of, works_of
from detection.languages.model import SHIPPED, Model, Shares, shares
from detection.languages.training import (
    MOST_NAMES,
    Tally,
    blend,
    train,
    train_pieces,
    wordfreq_words,
)

FOREIGN = 0.12  # the weight of other countries' names, against a language's own
FORMULAS = 0.3
LASTING = 1.0  # the weight of the names that both the texts and the lists of today have
MOST_BORROWED = 10_000
_SHORT = str.maketrans("âêîôû", "aeiou")
# Two have no spaces, and wordfreq's Serbian is its Croatian: py3langid tells these.
UNLISTED = {"ja", "zh", "sr"}


def faker_names(locales: str, listed: Sequence[tuple[str, float]]) -> Shares:
    parts = []
    for locale in locales.split():
        provider = import_module(f"faker.providers.person.{locale}").Provider
        for kind, weight in listed:
            names = getattr(provider, kind)
            weights = names if isinstance(names, dict) else dict.fromkeys(names, 1)
            kept = {n.lower(): w for n, w in weights.items() if n.isalpha() and len(n) > 2}
            parts.append((weight, shares(kept)))
    return blend(*parts)


def census_names() -> Shares:
    parts = []
    for table in ("dist.female.first", "dist.male.first", "dist.all.last"):
        rows = map(str.split, (resources.files("names") / table).read_text().splitlines())
        # Flattened, because a dedicatee's name is seldom the commonest.
        parts.append((1, shares({row[0].lower(): max(float(row[1]), 2e-4) ** 0.7 for row in rows})))
    return blend(*parts)


def modern_names(sources: Sources) -> Shares:
    native, foreign = (
        faker_names(each, sources.listed) for each in (sources.locales, sources.foreign_locales)
    )
    own = blend((3, native), (4, census_names() if sources.census else {}))
    return blend((1, own), (FOREIGN, foreign))


def lent_names(loan: Loan) -> Shares:
    names, fits = (
        Model.load(SHIPPED / f"{loan.code}.default.json.xz").names,
        re.compile(f"({loan.ending})$").search,
    )
    # The circumflex is an editor's mark of length, which the borrower does not write.
    lent = ((1, {name.translate(_SHORT): share}) for name, share in names.items() if fits(name))
    return shares(blend(*lent), MOST_BORROWED)


def build(code: str, args: argparse.Namespace) -> Model:
    sources, known, tally = language(code).sources, KnownWorks(args.known, code), Tally()
    if (archive := args.background / f"{code}.tar.xz").exists():
        left_out = {int(row["work"]) for row in rows_of(args.also_real) if row["lang"] == code}
        for text, verse in background(archive, known, left_out):
            tally.add([text], verse=verse)
    period = []
    for texts in sources.texts:
        named: Counter[str] = Counter()
        for text in works_of(texts, args.libraries, known):
            if texts.names:
                named.update({name.lower() for name in re.findall(texts.names, text)})
            if texts.words:
                tally.add([text.lower() if texts.names else text], verse=texts.verse)
        flattened = shares({name: count**0.8 for name, count in named.items()})
        period.append((texts.weight * named.total() ** 0.5, flattened))
    modern, old = modern_names(sources), blend((1, tally.names()), (1, blend(*period)))
    model = train(tally, wordfreq_words(code), modern, sources.most_words)
    lasting = shares({name: (share * old.get(name, 0)) ** 0.5 for name, share in modern.items()})
    own = blend((1, model.names), (sources.period, blend(*period)), (LASTING, lasting))
    borrowed = [(loan.weight, lent_names(loan)) for loan in sources.borrows]
    formulas = shares(dict.fromkeys(sources.formulas.split(), 1))
    most = min(MOST_NAMES, sources.most_words // 4)
    model.names = shares(blend((1, own), (FORMULAS, formulas), *borrowed), most)
    print(f"{code}: {tally.words.total():,} words of text, {len(model.names):,} names", flush=True)
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("background", type=Path, help="a folder of LANGUAGE.tar.xz")
    parser.add_argument("languages", nargs="*", help="by default, all whose files name sources")
    parser.add_argument("--libraries", type=Path, default=Path(), help="clones, as OWNER/NAME")
    parser.add_argument(
        "--known", type=Path, action="append", required=True, help="texts to keep out, by language"
    )
    parser.add_argument("--also-real", type=Path, required=True, help="more, by their numbers")
    args = parser.parse_intermixed_args()
    build_models(args)
    write_lists()


def write_lists() -> None:
    """The common words of every language that has some, by which readers detect it."""
    for code in NAMES.keys() - UNLISTED:
        path = SHIPPED / f"{code}.default.json.xz"
        if words := Model.load(path).words if path.exists() else wordfreq_words(code):
            common = dict(islice(words.items(), 10 * common_words.LISTED))
            common_words.save_list(common_words.SHIPPED / f"{code}{common_words.SUFFIX}", common)


def build_models(args: argparse.Namespace) -> None:
    codes = args.languages or [c for c, rules in LANGUAGES.items() if rules.sources != Sources()]
    lenders = {code: [loan.code for loan in language(code).sources.borrows] for code in codes}
    for code in filter(codes.__contains__, TopologicalSorter(lenders).static_order()):
        model = build(code, args)
        model.save(SHIPPED / f"{code}.default.json.xz")
        if language(code).sources.pieces:
            train_pieces(language(code), model.words).save(SHIPPED / f"{code}.paper.json.xz")


if __name__ == "__main__":
    main()
