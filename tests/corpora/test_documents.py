"""Word, OpenDocument, HTML and EPUB."""

import pytest

from corpora import omissions
from corpora.work import Break, Kind, Mark
from tests.corpora.documents import POEM, docx, epub, lines, odt, read, refusal, verses

STANZAS = [POEM[:4], POEM[4:]]


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>"


def each(template, rows=POEM):
    return "".join(template.format(row, first=row[0], rest=row[1:]) for row in rows)


def by_stanza(template, line, between=""):
    return "".join(template.format(between.join(map(line.format, rows))) for rows in STANZAS)


SPACED = '<w:spacing w:after="240"/>'
SAVED = {
    "a paragraph to a verse.docx": docx(by_stanza("{}<w:p/>", paragraph(run("{}")))),
    "line breaks.docx": docx(by_stanza(paragraph("{}"), run("{}"), "<w:r><w:br/></w:r>")),
    "spacing.docx": docx(
        "".join(paragraph(run(row), SPACED * (n == 3)) for n, row in enumerate(POEM))
    ),
    "paragraphs.odt": odt(by_stanza("{}<text:p/>", "<text:p>{}</text:p>")),
    "line breaks.odt": odt(by_stanza("<text:p>{}</text:p>", "{}", "<text:line-break/>")),
    "breaks.html": by_stanza("<p>{}</p>", "\n  {}", "<br>"),
    "spans.html": by_stanza("<div class=stanza>{}</div>", "<span class=i0>{}<br></span>"),
    "mixed spans.html": by_stanza("<p>{}</p>", "<span class=i1>{}</span>", "<br/>\n"),
    "divisions.html": by_stanza("<div class=lg>{}</div>", "<div>{}</div>"),
    "close paragraphs.html": by_stanza("{}<p></p>", "<p style='margin: 0 0'>{}</p>"),
    "preformatted.html": "<pre>" + by_stanza("{}\n\n", "{}", "\n") + "</pre>",
    "old.htm": by_stanza("<P>{}", "<FONT SIZE=2>{}", "<BR>").encode("utf-16"),
    "book.epub": epub({"a": by_stanza("<p>{}</p>", "{}", "<br/>")}, '<itemref idref="a"/>'),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_poem_is_the_same_however_it_is_saved(name, tmp_path):
    found = lines(tmp_path / name, SAVED[name])
    assert [(line.text, line.kind) for line in found] == [(text, Kind.VERSE) for text in POEM]
    assert [line.before for line in found[1:]] == [0, 0, 0, Break.STANZA, 0, 0, 0]
    assert found[5].citation == "line 6"


BOLD = '<style:style style:name="T1"><style:text-properties fo:font-weight="bold"/></style:style>'
ROW = (
    f"<w:tr><w:tc>{paragraph(run('{first}'))}</w:tc><w:tc>{paragraph(run('{rest}'))}</w:tc></w:tr>"
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bold.docx", docx(each(paragraph(run("{first}", "<w:b/>") + run("{rest}"))))),
        (
            "table.docx",
            docx(f"<w:tbl>{each(ROW)}</w:tbl>"),
        ),
        (
            "bold.odt",
            odt(
                each('<text:p><text:span text:style-name="T1">{first}</text:span>{rest}</text:p>'),
                BOLD,
            ),
        ),
        (
            "red.html",
            "<style>.r {color: red}</style>" + each("<span class=r>{first}</span>{rest}<br>"),
        ),
        ("pictures.html", each("<img alt={first} src=x.png>{rest}<br>")),
    ],
)
def test_initials_that_stand_out_are_set_off(name, content, tmp_path):
    found = lines(tmp_path / name, content)
    assert [(line.text, line.marks) for line in found] == [(text, Mark.SET_OFF) for text in POEM]


def test_word_leaves_out_what_is_not_the_poem(tmp_path):
    deleted = "<w:del><w:r><w:delText>Struck out</w:delText></w:r></w:del>"
    body = [
        paragraph(run("To my sister"), '<w:pStyle w:val="berschrift1"/>'),
        paragraph(run("M"), '<w:framePr w:dropCap="drop"/>'),
        paragraph(run(POEM[0][1:]) + run("1", '<w:vertAlign w:val="superscript"/>')),
        paragraph(deleted, "<w:rPr><w:del/></w:rPr>"),
        paragraph(f"{deleted}<w:ins>{run(POEM[1])}</w:ins>"),
        paragraph(run("Hidden", "<w:vanish/>") + run(POEM[2])),
    ]
    styles = '<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>'
    beside = {"header1": paragraph(run("Head")), "footnotes": paragraph(run("A note"))}
    (work,), report = read(tmp_path / "a.docx", docx("".join(body), styles=styles, **beside))
    assert [(line.kind, line.before) for line in work.lines()][2:] == [(Kind.VERSE, Break.NONE)] * 2
    assert [line.text for line in work.lines()] == ["To my sister", *POEM[:3]]
    assert work.lines()[0].kind == Kind.HEADING
    assert set(report.total().left_out) == {omissions.NOTES, omissions.NUMBERS, omissions.READINGS}


def test_opendocument_leaves_out_notes_and_deletions(tmp_path):
    changes = "<text:tracked-changes><text:p>Struck out</text:p></text:tracked-changes>"
    note = "<text:note><text:note-body><text:p>Why</text:p></text:note-body></text:note>"
    assert verses(tmp_path / "a.odt", odt(changes + each(f"<text:p>{note}{{}}</text:p>"))) == POEM


def test_a_page_is_read_without_its_site(tmp_path):
    page = (
        "<!DOCTYPE html><title>Dawn</title><script>var a;</script><nav>Home<br>About</nav>"
        "<div><a href=/a>Previous poem</a> | <a href=/b>Next poem</a></div><h1>Dawn</h1><p>"
        + each("<span class=pagenum>[Pg 4]</span>{}<a href=#n>[1]</a><sup>2</sup><br>")
        + "</p><div class=footnote>Written in May</div><footer>All rights reserved</footer>"
    )
    assert [line.text for line in lines(tmp_path / "saved", page)] == ["Dawn", *POEM]


def test_a_poem_and_its_translation_in_a_table_are_read_apart(tmp_path):
    rows = "".join(
        f"<tr><td>{n}<td>{row}<td>{row[::-1].strip(',.;').title()}" for n, row in enumerate(POEM)
    )
    assert verses(tmp_path / "a.html", f"<table>{rows}</table>")[:8] == POEM


def test_gutenbergs_wrapping_is_taken_off_a_page(tmp_path):
    page = (
        "<html><pre>The Project Gutenberg EBook\n\nTitle: Dawn\n\nAuthor: Nobody\n\n"
        "*** START OF THIS PROJECT GUTENBERG EBOOK DAWN ***\n</pre><p>" + each("{}<br>") + "</p>"
        "<pre>\n*** END OF THIS PROJECT GUTENBERG EBOOK DAWN ***\nIts licence follows.</pre>"
    )
    (work,), _ = read(tmp_path / "a.html", page)
    assert (work.title, work.author) == ("Dawn", "Nobody")
    assert [line.text for line in work.lines()] == POEM


def test_a_book_follows_its_spine(tmp_path):
    pages = {"a": each("{}<br/>", POEM[4:]), "b": each("{}<br/>", POEM[:4]), "c": "<p>Notes</p>"}
    spine = '<itemref idref="b"/><itemref idref="c" linear="no"/><itemref idref="a"/>'
    about = '<dc:title>Dawn</dc:title><dc:creator role="trl">Nobody</dc:creator>'
    (work,), _ = read(tmp_path / "a.epub", epub(pages, spine, about))
    assert [line.text for line in work.lines()] == POEM
    assert (work.title, work.author, work.translator) == ("Dawn", "", "Nobody")


BOOK = SAVED["book.epub"]
COMPOUND = b"\xd0\xcf\x11\xe0" + bytes(600)
BAD = {
    "bomb.docx": (lambda: docx(" " * (40 << 20)), "bomb"),
    "bomb.epub": (lambda: BOOK | {"book/a x.xhtml": " " * (40 << 20)}, "bomb"),
    "nested.odt": (lambda: odt("<text:p>" * 3000 + "</text:p>" * 3000), "deep"),
    "nested.html": (lambda: "<div>" * 5000 + "Verse", "depth|deep"),
    "cut.docx": (lambda: b"PK\3\4" + bytes(99), "truncated"),
    "locked.docx": (lambda: COMPOUND + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
    "old.doc": (lambda: COMPOUND, "Save it as .docx"),
    "locked.odt": (lambda: odt("") | {"META-INF/manifest.xml": "<encryption-data/>"}, "encrypted"),
    "locked.epub": (
        lambda: BOOK | {"META-INF/encryption.xml": '<e><r URI="book/a%20x.xhtml"/></e>'},
        "encrypted",
    ),
    "torn.epub": (lambda: epub({}, '<itemref idref="a"/>'), "missing"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_refused_with_its_cause(name, tmp_path):
    make, causes = BAD[name]
    said = refusal(tmp_path / name, make())
    assert any(cause in said for cause in causes.split("|")), said


def test_a_small_document_of_a_million_tags_is_refused(tmp_path):
    assert "bomb" in refusal(tmp_path / "a.docx", docx("<w:p/>" * 1_000_000))


def test_an_author_who_has_other_roles_too_is_the_author(tmp_path):
    roles = "".join(f'<meta property="role" refines="#a">{r}</meta>' for r in ("aut", "dto"))
    about = f'<dc:creator id="a">Marian</dc:creator>{roles}'
    book = epub({"a": "<br/>".join(POEM)}, '<itemref idref="a"/>', about)
    assert read(tmp_path / "a.epub", book)[0][0].author == "Marian"


def test_bold_names_that_take_turns_are_speakers(tmp_path):
    turns = enumerate(POEM * 2)
    page = "".join(
        f"<b>{('ANNE', 'PAUL')[n % 2]}</b><blockquote>{v}</blockquote>" for n, v in turns
    )
    found = lines(tmp_path / "a.html", page)
    assert [line.kind for line in found] == [Kind.SPEAKER, Kind.VERSE] * 16


def test_a_large_title_broken_over_two_rows_is_no_verse(tmp_path):
    large = '<w:rPr><w:b/><w:sz w:val="32"/></w:rPr>'
    title = f"<w:r>{large}<w:t>The Dog on the</w:t><w:br/><w:t>Table at Home</w:t></w:r>"
    body = "".join(f"<w:p><w:r><w:t>{verse}</w:t></w:r></w:p>" for verse in POEM)
    assert verses(tmp_path / "a.docx", docx(f"{body}<w:p>{title}</w:p>{body}")) == POEM * 2


@pytest.mark.parametrize(
    "markup",
    [
        "<span class=i0>{verse}{number}<br></span>",
        "<span class=i0>{number}{verse}<br></span>",
        "{number}<div class=line>{verse}</div>",
    ],
)
def test_a_page_is_cited_by_its_line_numbers(markup, tmp_path):
    rows = [
        markup.format(verse=verse, number=f"<span class=linenum>{n}</span>" * (n % 5 == 0))
        for n, verse in enumerate(POEM * 2, 203)
    ]
    found = lines(tmp_path / "a.html", f"<div class=stanza>{''.join(rows)}</div>")
    assert [(line.text, line.citation) for line in found] == [
        (verse, f"line {n}") for n, verse in enumerate(POEM * 2, 203)
    ]


def test_a_play_in_a_table_has_speakers_and_no_directions(tmp_path):
    speech = (
        "<tr><td epub:type='z3998:persona'>{}</td><td epub:type='z3998:verse'><p>{}<br/>"
        "<i epub:type='z3998:stage-direction'>Aside.</i> {}</p></td></tr>"
    )
    rows = speech.format("Ann", *POEM[:2]) + speech.format("Bob", *POEM[2:4])
    found = lines(tmp_path / "a.html", f"<table>{rows}</table>")
    assert [line.text for line in found if line.kind == Kind.SPEAKER] == ["Ann", "Bob"]
    assert [line.text for line in found if line.kind == Kind.VERSE] == POEM[:4]


def test_a_name_in_italics_before_a_long_speech_is_no_part_of_its_verse(tmp_path):
    speeches = (f"<p><i>{name}.</i> {'<br>'.join(POEM * 5)}</p>" for name in ["Lady", "Comus"] * 2)
    assert verses(tmp_path / "a.html", "".join(speeches)) == POEM * 20


def test_words_in_italics_that_never_come_back_are_no_speakers(tmp_path):
    rows = [
        f"<i>{word}:</i> {row}"
        for word, row in zip(("Give", "Pity", "Rule"), POEM[:3], strict=True)
    ]
    found = verses(tmp_path / "a.html", f"<p>{'<br>'.join(rows + POEM)}</p>")
    assert [text[:5] for text in found[:3]] == ["Give:", "Pity:", "Rule:"]
