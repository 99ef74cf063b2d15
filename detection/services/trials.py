"""Trying a pasted poem, and scoring the lines that a scholar selects."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django.db import transaction

from acrostica.errors import Refusal
from corpora import work as text
from corpora.models import Corpus, Work
from corpora.reading import read_text
from corpora.services.corpora import create_corpus
from corpora.services.storing import store_works
from corpora.services.texts import load_work
from detection.acrostic import Acrostic
from detection.models import Finding
from detection.options import ScanOptions
from detection.services.findings import record_finding
from detection.services.notebook import set_star
from detection.services.scans import start_scan
from detection.services.titles import retitle
from detection.wording import PATTERN_LABELS

LONGEST_POEM = 100_000  # characters
LONGEST_SELECTION = 5000  # lines
KEPT = "Pasted poems"


def every_pattern(**options: Any) -> ScanOptions:
    return ScanOptions(patterns=tuple(PATTERN_LABELS), **options)


def _read(poem: str, title: str, language: str) -> text.Work:
    if len(poem) > LONGEST_POEM:
        raise Refusal(f"Paste at most {LONGEST_POEM:,} characters; add a longer text as a corpus.")
    work = read_text(poem, title or "Untitled", language)
    if not len(work):
        raise Refusal("There are no lines in this text.")
    return work


def try_poem(*, poem: str, language: str = "") -> tuple[text.Work, Any]:
    """The text as it was read, and its Ranking in every pattern. Nothing is stored."""
    from detection.ranking import check_options, rank_works

    check_options(options := every_pattern(language=language, top=20))
    work = _read(poem, "", language)
    return work, rank_works([work], options)


@transaction.atomic
def keep_poem(
    *, user: Any, poem: str, title: str = "", author: str = "", language: str = ""
) -> Work:
    """Add a poem to the user's corpus of pasted poems, and queue a scan of it."""
    work = _read(poem, title, language)
    # Named by its text, so that a second "Untitled" never replaces the first.
    work.key, work.author = hashlib.sha256(work.text).hexdigest()[:16], author
    corpus = Corpus.objects.editable_by(user).filter(name=KEPT).first()
    corpus = corpus or create_corpus(owner=user, name=KEPT)
    [stored] = store_works(corpus, [work])
    start_scan(corpus=corpus, user=user, options=every_pattern())
    return stored


def score_selection(
    *, work: Work, first: int, last: int, patterns: Iterable[str] = PATTERN_LABELS
) -> tuple[text.Work, list[Acrostic]]:
    """What lines `first` to `last` spell in each pattern that can read them, best first."""
    from detection.selection import score_lines

    whole = load_work(work.version_id)
    if not 0 <= first <= last < len(whole):
        raise Refusal(f"Select a first and a last line among the work's {len(whole):,}.")
    if last - first >= LONGEST_SELECTION:
        raise Refusal(f"Select at most {LONGEST_SELECTION:,} lines.")
    readings, refusals = [], []
    for pattern in patterns:
        try:
            readings.append(score_lines(whole, first, last, ScanOptions(patterns=(pattern,))))
        except Refusal as refusal:
            refusals.append(refusal)
    if not (readings := [reading for reading in readings if reading.cells]):
        raise refusals[0] if refusals else Refusal("These lines have no letters to read.")
    return whole, sorted(readings, key=lambda reading: -reading.score)


@transaction.atomic
def record_selection(
    *, work: Work, user: Any, first: int, last: int, pattern: str, reading: str = ""
) -> Finding:
    """Keep what the lines spell in one pattern, in the scholar's own words if she gives any."""
    _, [acrostic] = score_selection(work=work, first=first, last=last, patterns=[pattern])
    acrostic = replace(acrostic, reading=reading or acrostic.reading)
    finding = record_finding(work=work, acrostic=acrostic, user=user)
    retitle(Work.objects.filter(pk=work.pk))
    if finding.recorded_by != user:  # someone was there first; it still belongs in her notebook
        set_star(finding=finding, scholar=user, starred=True)
    return finding
