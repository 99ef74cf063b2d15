"""The TEI reader on other people's files, which are not in this repository."""

import csv
import re
import unicodedata
from pathlib import Path

import pytest

from corpora.reading import read_works
from corpora.source import Report
from corpora.work import Kind

SHARED = Path(__file__).parents[3] / "shared"
if not (SHARED / "cases").is_dir():
    pytest.skip("The sample texts are not at ../shared.", allow_module_level=True)


def table(name):
    with (SHARED / "cases" / name).open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [pytest.param(row, id=row["file"]) for row in rows if "tei" in row["file"]]


def lines_of(path, report=None):
    return [line for work in read_works([path], report or Report()) for line in work.lines()]


def initials(lines):
    letters = (re.search(r"[^\W\d_]", unicodedata.normalize("NFD", line.text)) for line in lines)
    found = "".join(letter[0] for letter in letters if letter).lower()
    return found.replace("j", "i").replace("v", "u")  # as the tables spell them


@pytest.mark.parametrize("case", table("expected.tsv"))
def test_cases(case):
    report = Report()
    lines = lines_of(SHARED / "cases" / case["file"], report)
    assert bool(report.failed) == (case["kind"] == "error")
    wanted = [line for line in lines if line.kind.name.lower() in case["kind"].split("|")]
    text = "\n".join(line.text for line in lines)
    assert initials(wanted) == case["initials"]
    assert case["contains"] in text
    assert not case["absent"] or case["absent"] not in text


@pytest.mark.parametrize("case", table("real.tsv"))
def test_counts_and_openings(case):
    verse = [line for line in lines_of(SHARED / "data" / case["file"]) if line.kind == Kind.VERSE]
    assert (len(verse), initials(verse[:12])) == (int(case["verse_lines"]), case["opening"])


def test_every_file_is_read():
    report = Report()
    works = list(read_works([SHARED / "data/tei"], report))
    assert not report.failed
    [aeneid] = [work for work in works if work.title == "Aeneid"]
    first = aeneid.citations.index("Aeneid 7.601")
    assert initials(aeneid.lines(first, first + 4)) == "mars"
