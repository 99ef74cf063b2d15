"""A text without references is cited as its editions cite it."""

import pytest

from corpora.reading import read_text, read_works
from corpora.source import Report
from corpora.text.citations import find_lines, line_number
from corpora.text.editions import edition_in_words
from corpora.work import Kind
from tests.corpora.test_wild_faults import LAMP, PROSE, STANZA

PARAGRAPH = f"{PROSE * 2}End."
LONG = "\n\n".join([STANZA] * 30)


def cited(*blocks):
    lines = read_text("\n\n".join(blocks), "Songs", "en").lines()
    return [line.citation for line in lines if line.text in (LAMP[1], PARAGRAPH)]


def test_a_signature_does_not_name_the_chapters_after_it():
    blocks = ["Chapter 1", PARAGRAPH, "ANN LEE", PARAGRAPH, "Chapter 2", PARAGRAPH]
    assert cited("A NOVEL", *blocks) == ["Chapter 1 ¶1", "Chapter 1 ¶2", "Chapter 2 ¶1"]


def test_numbers_that_start_again_are_cited_under_the_heading_just_above_them():
    blocks = ["ANN LEE", "DUSK", "\n\nI", STANZA, "\n\nII", STANZA, "\n\nDAWN", "I", STANZA]
    assert cited(*blocks) == ["DUSK, I, line 2", "DUSK, II, line 2", "DAWN, I, line 2"]


def test_the_first_canto_is_not_cited_by_the_title_page():
    blocks = ["THE COMEDY", "Hell • Canto I", STANZA, "\nHell • Canto II", STANZA]
    assert cited(*blocks) == ["Hell • Canto I, line 2", "Hell • Canto II, line 2"]


def test_a_book_is_counted_through_a_wider_gap():
    citations = cited("BOOK I", LONG, "\n" + STANZA, "\nBOOK II", STANZA)
    assert citations[-2:] == ["BOOK I, line 122", "BOOK II, line 2"]


def test_a_scene_is_counted_through_the_gaps_between_its_speeches():
    scene = [f"{name}.\n{STANZA}" + "\n" * (name == "BOB") for name in ["ANN", "BOB"] * 2]
    assert cited("ACT I", *scene, "ACT II", *scene)[-1] == "ACT II, line 14"


def test_the_names_above_an_entrance_are_no_place():
    scene = [f"{name}.\n{STANZA}" for name in ["ANN", "BOB"] * 2]
    blocks = ["ACT I", *scene, "\n\nANN AND THE MILLER", *scene, "\n\nII.i", *scene]
    assert cited(*blocks)[4::4] == ["ACT I, line 18", "II.i, line 2"]


def test_a_poem_keeps_its_title_after_a_note_and_in_a_book_of_prose():
    blocks = ["DUSK", PARAGRAPH, STANZA, "\nDAWN", PARAGRAPH]
    assert cited(*blocks) == ["DUSK ¶1", "DUSK, line 2", "DAWN ¶1"]


def test_transposed_verses_are_no_table_of_contents():
    numbered = "\n".join(f"{verse}      {n}" for verse, n in zip(LAMP, (6, 5, 7), strict=False))
    work = read_text(f"{STANZA}\n{numbered}\n{STANZA}", "Songs", "en")
    assert list(work.citations) == [f"line {n}" for n in range(1, 12)]


def test_a_heading_is_not_cited_as_a_verse():
    work = read_text(f"DUSK\n\n{STANZA}\n\n\nDAWN\n\n{STANZA}", "Songs", "en")
    assert (work.citation(5), line_number(work.citation(5))) == ("DAWN, heading", "")
    assert find_lines(work.citations, "Dawn 1–4") == (6, 9)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "opening", "citation"),
    [
        ("gutenberg/227.txt", "Mos erat Hesperio", "LIBER VII, line 601"),
        ("gutenberg/227.txt", "Quid loquor, aut ubi sum", "LIBER IV, line 595"),
        ("gutenberg/227.txt", "infelix Dido, longumque", "LIBER I, line 749"),
        ("gutenberg/227.txt", "cessi, et sublato", "LIBER II, line 804"),
        ("known/texts/grc/aratus-phaenomena.txt", "ἀμφοτέροισι δὲ ποσσὶν", "line 96"),
        ("gutenberg/1012-0.txt", "Nel mezzo del cammin", "Inferno • Canto I, line 1"),
        ("gutenberg/26.txt", "Scipio, the highth of Rome", "Book IX, line 510"),
    ],
)
def test_real_books_are_cited_as_their_editions_are(shared, file, opening, citation):
    [work] = read_works([shared / "data" / file], Report())
    verses = (line for line in work.lines() if line.kind == Kind.VERSE)
    assert next(line.citation for line in verses if opening in line.text) == citation


@pytest.mark.parametrize(
    ("named", "words"),
    [
        (("A. Lee; B. Roe", "", "1919"), "ed. A. Lee and B. Roe, 1919"),
        (("", "A. Lee; B. Roe; C. Poe", ""), "trans. A. Lee, B. Roe and C. Poe"),
        (("Lee, A.; Roe, B.; Poe, C.", "", ""), "ed. Lee, A.; Roe, B. and Poe, C."),
        (("", "", "1881"), "edition of 1881"),
    ],
)
def test_an_edition_is_named_as_in_a_footnote(named, words):
    assert edition_in_words(*named) == words
