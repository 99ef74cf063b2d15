"""Each footnote is looked up as a reader would, by code that shares nothing with the ranker."""

import re
import unicodedata
from itertools import product

import pytest

from corpora.app.services.corpora import create_corpus
from corpora.app.services.imports import import_paths
from corpora.app.services.texts import load_work
from detection.app.models import Finding
from detection.app.services.offprints import as_seen
from detection.options import PATTERN_NAMES
from workbench.services.dossiers import Dossier

FOOTNOTE = re.compile(r"The acrostic (.*?) \(([^;)]*).*?\) in (.*)\. Recorded with Acrostica\.")
CITED = re.compile(r"(.*?),? ?(?:lines? |(¶))(\d+[a-f]?)(?:–(\d+[a-f]?))?(?: \(pp?\. \S+\))?")


def bare(text):
    letters = (c for c in unicodedata.normalize("NFKD", text) if c.isalpha())
    kept = "".join(c for c in letters if unicodedata.category(c) != "Lm")
    return kept.upper().replace("Æ", "AE").replace("Œ", "OE")


def look_up(reference, title, lines):
    """The lines at a reference such as "The Tyger, lines 9–12" or "I, line 3 – II, line 1".

    Speakers may share a verse, so there is a passage from and to each row of those at its ends.
    """
    ends = [CITED.fullmatch(end).groups() for end in reference.removeprefix(title).split(" – ")]
    wanted = [(*ends[0][:2], ends[0][2]), (*ends[-1][:2], ends[-1][3] or ends[-1][2])]
    found = []
    for place, unit, number in wanted:
        named = [
            (len(cited[0]), index)
            for index, (cited, _) in enumerate(lines)
            if cited[1:3] == (unit, number) and cited[0].endswith(place.lstrip(", "))
            if not found or index >= found[0][0]
        ]
        # A shorter name is that of the poem itself, and not of one that ends alike.
        rows = [index for size, index in named if found or size == min(named)[0]]
        together = [index for offset, index in enumerate(rows) if index == rows[0] + offset]
        assert found or together == rows
        found.append(together)
    return [[text for _, text in lines[first : last + 1]] for first, last in product(*found)]


def offered(kind, line):
    """What a pattern of this name may take from a line."""
    words = [bare(word) for word in re.split(r"[\s—–-]+", line) if bare(word)]
    letters = "".join(words)
    if number := re.search(r"letter (\d+)$", kind):
        return bare(line.replace("ß", "s"))[int(number[1]) - 1 :][:1]
    if kind.startswith("last letters") or kind.endswith("finals"):
        return letters[-1:]
    if re.match("line |paragraph|stanza|alternate|abecedarian|read upwards", kind):
        return letters[:1]
    if kind.startswith(("first words", "first syllables")):
        return letters[:40]
    if kind.startswith("boustrophedon"):
        return letters[:1] + letters[-1:] + letters[:1]
    return letters


def stands_in(letters, kind, lines):
    """Whether the letters come in order from these lines, and need both the first and the last."""
    given = [offered(kind, line) for line in lines]
    if kind.startswith("double"):
        given = [bare(line)[at:][:1] for at in (0, -1) for line in lines]
    given = given[::-1] if kind.startswith("read upwards") else given
    rest = iter("".join(given))
    ends = letters[0] in given[0] and letters[-1] in given[-1]
    if kind.startswith(("first words", "first syllables")):
        ends = given[0].startswith(letters[0])
    return ends and all(letter in rest for letter in letters)


def test_the_check_notices_a_wrong_letter_or_line():
    poem = ["Mos erat", "Albanae", "Roma colit", "sive Getis", "Hyrcanisve"]
    assert stands_in("MARS", "line initials", poem[:4])
    assert not stands_in("MARS", "line initials", poem)
    assert not stands_in("MORS", "line initials", poem[:4])


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["known", "hard"])
def test_the_letters_of_every_footnote_are_those_at_its_reference(folder, shared, user, run_jobs):
    corpus, options = create_corpus(owner=user, name="Real"), {"patterns": PATTERN_NAMES}
    paths = [shared / "data" / folder / "texts"]
    import_paths(corpus=corpus, user=user, paths=paths, scan_options=options)
    run_jobs()
    false = []
    for work in corpus.works.all():
        text = [line for line in load_work(work.version_id).lines() if line.kind < 3]
        lines = [(CITED.fullmatch(line.citation).groups(), line.text) for line in text]
        for finding in as_seen(list(work.findings.all()), user):
            footnote = Dossier(finding, "http://localhost", 0).download("citation.txt")
            letters, kind, source = FOOTNOTE.fullmatch(footnote).groups()
            reference = source.removeprefix(f"{work.author}, " if work.author else "")
            try:
                passages = filter(None, look_up(reference, work.title, lines))
                assert any(stands_in(bare(letters), kind, passage) for passage in passages)
            except (AssertionError, AttributeError, LookupError, ValueError) as error:
                false.append(f"{footnote} {type(error).__name__}")
    assert Finding.objects.count() > 500 and not false, "\n".join([str(len(false)), *false[:30]])
