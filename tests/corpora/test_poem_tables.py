import csv
import io
import json

import pytest

from corpora.reading import read_works
from corpora.source import Report
from tests.corpora.documents import POEM, read, refusal, verses

RECORDS = [
    {"title": "Dawn", "author": "Zoë", "text": "\n".join(POEM[:4])},
    {"title": "Day", "author": "Zoë", "text": "\n".join(POEM[4:])},
]
ROWS = [list(record.values()) for record in RECORDS]
LISTS = [{"title": title, "lines": text.split("\n")} for title, _, text in ROWS]


def table(*rows, **dialect):
    csv.writer(file := io.StringIO(), **dialect).writerows(rows)
    return file.getvalue()


SAVED = {
    "a.csv": table(["title", "author", "text"], *ROWS),
    "excel.csv": table(["Poems"], [], ["Title", "Poet", "Poem"], *ROWS, delimiter=";").encode(
        "utf-8-sig"
    ),
    "unicode.tsv": table(["title", "author", "content"], *ROWS, delimiter="\t").encode("utf-16"),
    "by verse.csv": table(
        ["title", "author", "line", "text"],
        *([t, a, n, row] for t, a, text in ROWS for n, row in enumerate(text.split("\n"))),
    ),
    "a.json": json.dumps(RECORDS, indent=1),
    "scraped.json": json.dumps(RECORDS).replace("\\n", "<br />"),
    "a.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "collection.json": json.dumps({"author": "Zoë", "poems": LISTS}),
}


def poems(path, content=None):
    works, report = read(path, content)
    assert not report.failed
    return [[work.title, work.author, "\n".join(x.text for x in work.lines())] for work in works]


@pytest.mark.parametrize("name", SAVED)
def test_each_record_is_a_work(name, tmp_path):
    assert poems(tmp_path / name, SAVED[name]) == ROWS


def test_other_columns_are_named(tmp_path):
    assert "a.csv#text=body" in refusal(
        tmp_path / "a.csv", table(["Naam", "Dichter", "Tekst"], *ROWS)
    )
    assert poems(tmp_path / "a.csv#text=tekst,title=naam,author=dichter") == ROWS
    assert "for any of text" in refusal(tmp_path / "a.csv#verse=tekst", None)


def test_a_poem_keeps_its_key_when_another_is_put_before_it(tmp_path):
    (one,), _ = read(tmp_path / "a.json", json.dumps(RECORDS[1:]))
    three, _ = read(tmp_path / "a.json", json.dumps([*RECORDS, RECORDS[1]]))
    assert one.key == three[1].key != three[2].key


def test_a_catalogue_in_a_folder_is_only_skipped(tmp_path):
    (tmp_path / "list.csv").write_text("file,author\na.txt,Zoë\n")
    (tmp_path / "about.json").write_text('{"title": "Poems"}')
    works, report = read(tmp_path)
    assert (works, report.failed, report.skipped) == ([], [], 2)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", SAVED["a.csv"][:-20], "cannot be read"),
        ("b.csv", "title,text\nDawn,Morning comes, and goes\n", "more cells than the header"),
        ("a.json", SAVED["a.json"][:-20], "truncated"),
        ("b.json", '{"a":' * 5000, "deeply nested"),
    ],
    ids=range(4),
)
def test_a_faulty_table_is_refused(name, content, cause, tmp_path):
    assert cause in refusal(tmp_path / name, content)


def test_of_two_likely_columns_the_one_with_lines_is_the_text(tmp_path):
    body = "\n".join(POEM)
    assert verses(tmp_path / "a.csv", f'poem,content\npoem_1,"{body}"\n') == POEM


def test_a_poem_is_the_same_work_with_its_accents_apart_and_its_year_as_a_fraction(tmp_path):
    path = tmp_path / "poems.csv"
    path.write_text("title,author,year,text\nE\u0301te\u0301,Le\u0301a,1850.0,Go.\n", "utf-8")
    [work] = read_works([path], Report(), "fr")
    assert (work.key, work.author, work.date) == ("poems.csv#Léa/Été", "Léa", "1850")
