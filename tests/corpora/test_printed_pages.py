"""PDF, ALTO, PAGE XML and hOCR."""

import sys
import zlib
from html import escape

import pytest

from corpora.formats.pdf import _pages
from corpora.text.letters import fold
from corpora.work import Break, Kind, Mark
from tests.corpora.documents import POEM, alto, hocr, lines, page_xml, pdf, read, refusal, verses


def column(rows, x=100, top=100, size=11):
    return [(x, top + 14 * number, size, row) for number, row in enumerate(rows)]


def test_a_poem_runs_over_pages_without_their_heads_numbers_and_apparatus(tmp_path):
    pages = [
        [
            (250, 50, 10, "THE EARLY POEMS"),
            *column(POEM[first : first + 4]),
            (70, 114, 8, str(first + 2)),
            (100, 700, 8, "2 lark] bird B"),
            (100, 710, 8, "as the first printing has it"),
            (300, 760, 10, str(number)),
        ]
        for number, first in ((41, 0), (42, 4))
    ]
    found = lines(tmp_path / "a.pdf", pdf(*pages))
    assert [(line.text, line.kind) for line in found] == [(text, Kind.VERSE) for text in POEM]
    assert (found[4].before, found[4].citation) == (Break.NONE, "line 5 (p. 42)")


@pytest.mark.parametrize("drawn_by_rows", [False, True])
def test_two_columns_are_read_in_turn_under_their_title(drawn_by_rows, tmp_path):
    pieces = column(POEM[:4], 60) + column(POEM[4:], 330)
    pieces.sort(key=lambda piece: piece[1] * drawn_by_rows)
    found = lines(tmp_path / "a.pdf", pdf([(200, 60, 16, "A Song for the Morning"), *pieces]))
    assert [line.text for line in found] == ["A Song for the Morning", *POEM]
    assert found[0].kind == Kind.HEADING


def test_a_drop_capital_begins_the_highest_line_beside_it(tmp_path):
    page = [(100, 114, 30, "M"), *column([POEM[0][1:], POEM[1]], 128), *column(POEM[2:], top=128)]
    found = lines(tmp_path / "a.pdf", pdf(page))
    assert [line.text for line in found] == POEM and found[0].marks == Mark.SET_OFF


def test_a_letter_that_is_drawn_late_returns_to_its_place(tmp_path):
    page = [*column(POEM[:1]), (106.7, 114, 11, "ark is up in the blue,"), (100, 114, 11, "\1")]
    assert (
        verses(tmp_path / "a.pdf", pdf(page + column(POEM[2:], top=128)))[1]
        == "Łark is up in the blue,"
    )


def test_the_unseen_text_of_ocr_is_read_whatever_its_sizes(tmp_path):
    page = [(x, y, 15 if n % 3 else 9, row) for n, (x, y, _, row) in enumerate(column(POEM))]
    assert verses(tmp_path / "a.pdf", pdf(page, mode=3)) == POEM


def test_accents_that_are_drawn_over_letters_join_them(tmp_path):
    drawn = [(101, 97, 11, "\\302"), (100, 100, 11, "Etoile du matin,")]
    page = drawn + column(POEM[1:], top=114)
    assert verses(tmp_path / "a.pdf", pdf(page)) == ["Étoile du matin,", *POEM[1:]]


def test_verses_that_a_narrow_column_turns_over_are_whole(tmp_path):
    whole = [f"{text[:20].strip()} and so it is for ever" for text in POEM]
    rows = [part for text in whole for part in (text[:-9], text[-8:])]
    assert verses(tmp_path / "a.pdf", pdf(column(rows))) == whole


def test_verse_without_capitals_is_whole_where_it_reaches_the_margin(tmp_path):
    long = "and all of the garden is bright now that the dark has"
    rows = [row for text in POEM for row in (text.lower(), long, "gone")]
    whole = [row for text in POEM for row in (text.lower(), f"{long} gone")]
    assert verses(tmp_path / "a.pdf", pdf(column(rows))) == whole


def test_a_large_title_of_two_rows_is_no_verse(tmp_path):
    title = [(100, 50, 18, "The Curious Affair at the"), (100, 72, 18, "Bookshop on the Hill")]
    page = title + column([*POEM, *POEM])
    assert verses(tmp_path / "a.pdf", pdf(page)) == POEM * 2


def test_the_short_lines_of_couplets_are_not_taken_for_turned_ones(tmp_path):
    rows = [text.lower() if n % 2 else text for n, text in enumerate(POEM)]
    assert verses(tmp_path / "a.pdf", pdf(column(rows))) == rows


def test_a_line_number_close_to_its_verse_is_left_out(tmp_path):
    page = column(POEM)
    page.insert(4, (76, 156, 11, "345"))
    assert verses(tmp_path / "a.pdf", pdf(page)) == POEM
    assert [piece.text for piece in _pages(pdf(page))[0][0].lines][4:6] == ["345", POEM[4]]


def test_widely_spaced_verse_beside_a_justified_translation_is_one_stanza(tmp_path):
    rows = [f"{text.lower()[:-1]} {POEM[n % 7].lower()[:-1]}" for n, text in enumerate(POEM * 2)]
    verse = [(30, 100 + 24 * n, 11, row) for n, row in enumerate(rows)]
    prose = column(["and then she went on to the house of the king and"] * 24, 340)
    found = lines(tmp_path / "a.pdf", pdf(verse + prose))[:16]
    assert [(line.text, line.kind) for line in found] == [(row, Kind.VERSE) for row in rows]
    assert not any(line.before for line in found[1:])


HEBREW = [
    "אשרי תמימי דרך ההלכים",
    "במה יזכה נער את ארחו",
    "גמל על עבדך אחיה",
    "דבקה לעפר נפשי חיני",
]
HEBREW += [
    "הורני דרך חקיך ואצרנה",
    "ויבאני חסדך תשועתך",
    "זכר דבר לעבדך על אשר",
    "חלקי אמרתי לשמר דבריך",
]
POINTED = ["בַּמֶּה יְזַכֶּה נַּעַר אֶת אָרְחוֹ", "גְּמֹל עַל עַבְדְּךָ אֶחְיֶה", "דָּבְקָה לֶעָפָר נַפְשִׁי חַיֵּנִי"]
POINTED += ["הוֹרֵנִי דֶּרֶךְ חֻקֶּיךָ וְאֶצְּרֶנָּה", "וִיבֹאֻנִי חֲסָדֶךָ תְּשׁוּעָתְךָ"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("style", "rows"),
    [
        ("direction:rtl;columns:2", HEBREW),
        ("direction:rtl", POINTED),
        ("text-align:center;line-height:2", POEM),
    ],
    ids=["hebrew-columns", "pointed", "centred"],
)
def test_a_poem_that_a_browser_prints_keeps_its_letters(style, rows, browser, tmp_path):
    page = browser.new_page()
    poem = "".join(f"<div>{escape(row)}</div>" for row in rows)
    page.set_content(f'<div style="font-family:DejaVu Sans;{style}">{poem}</div>')
    found = verses(tmp_path / "a.pdf", page.pdf())
    page.close()
    assert [*map(fold, found)] == [*map(fold, rows)]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_stream_that_unpacks_without_end_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("corpora.formats.pdf.MEMORY", 32 << 20)
    packer = zlib.compressobj()
    first, more = (
        packer.compress(b" " * (1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "12"
    )
    data = zlib.compress(first + more * 900)
    stream = b"<</Length %d/Filter[/FlateDecode/FlateDecode]>>stream\n%b\n" % (len(data), data)
    assert "bomb" in refusal(tmp_path / "a.pdf", pdf([]).replace(b"<</Length 0>>stream\n", stream))


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'a' * 32})/U({'b' * 32})>>/ID[(a)(a)]"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf([], []), "no text layer"),
        (pdf(column(POEM))[:-200], "truncated"),
        (pdf(column(POEM), trailer=LOCK), "encrypted"),
        (b"%PDF-1.4 and no more %%EOF", "damaged"),
    ],
    ids=["scan", "cut", "locked", "hollow"],
)
def test_a_pdf_that_cannot_be_read_says_why(content, cause, tmp_path):
    assert cause in refusal(tmp_path / "a.pdf", content)


@pytest.mark.parametrize("write", [alto, page_xml, hocr])
def test_a_folder_of_recognised_pages_is_one_work(write, tmp_path):
    (book := tmp_path / "Dawn").mkdir()
    (book / "leaf9.xml").write_text(write(POEM[:4]))
    (book / "leaf10.xml").write_text(write(POEM[4:]))
    (book / "leaf11.xml").write_text(write(POEM)[:-30])
    (work,), report = read(book)
    assert (work.title, [line.text for line in work.lines()]) == ("Dawn", POEM)
    assert (work.lines()[4].before, work.citation(4)) == (Break.NONE, "line 5 (p. 10)")
    assert [name for name, _ in report.failed] == ["Dawn/leaf11.xml"]
