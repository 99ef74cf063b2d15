"""Any wikitext at all gives sound lines. A quadratic step would make the floods take hours."""

import random

import numpy as np
import pytest

from corpora.work import Kind

# fmt: off
TOKENS = [
    "{{", "}}", "{{{", "}}}", "[[", "]]", "[", "]", "|", "||", "=", "==", "\n", "\n\n", " ",
    ":", "*", "#", ";", "''", "'''", "'", "{|", "|}", "|-", "!", "----", "-", ".", "<", ">",
    "/>", "<!--", "-->", "<poem>", "</poem>", "<ref>", "</ref>", "<nowiki>", "</nowiki>",
    "<noinclude>", "<br>", "</noinclude>", "<center>", "</center>", "<p>=", "<div ",
    "<span style='float:right'>", "</span>", "<section begin=a/>", "<section end=a/>",
    "<pages index=B.djvu from=1 to=3 tosection=a/>", "<pages ", "{{sc|", "{{c|", "{{di|",
    "{{ppoem|", "{{hwe|", "{{header|", "{{novel|", "{{novel|a}}", "{{#if:", "{{#tag:poem|",
    "{{#tag:pages||", "{{Page:B.djvu/2}}", "{{page|", "{{!}}", "[[File:", "[[../", "../",
    "[http://", "&#29;", "&#0;", "&nbsp;", "&", "__", "<<<", "<>", "{x}", "<sup>", "Ash", "elm",
    "IV", "12", "²", "É", "Я", "月", "—", "𝔄", "\u00a0", "\u00ad", "\u200e", "a=", '"',
]
# fmt: on


def check(work):
    rows = work.rows
    bounds = np.column_stack([rows["start"], rows["end"]]).ravel().astype(int)
    assert (np.diff(bounds) > 0).all() and bounds[-1] <= len(work.text)
    work.text.decode()
    for line in work.lines():
        assert line.kind in Kind and min(line.text) >= " " and line.text == line.text.strip(" ")
    firsts = [document.first_line for document in work.documents]
    assert firsts[0] == 0 and firsts == sorted(firsts) and firsts[-1] < len(work)


@pytest.mark.parametrize("language", ["en", "ru", "zh"])
def test_random_markup(wiki, language):
    noise = random.Random(language)
    titles = [f"W{i // 4}/{i}" for i in range(2400)] + [f"Page:B.djvu/{i}" for i in range(1500)]
    pages = {title: "".join(noise.choices(TOKENS, k=noise.randrange(60))) for title in titles}
    works = wiki.works(pages, language=language)
    assert len(works) > 500 and not wiki.report.failed
    for work in works:
        check(work)


def test_floods_of_one_token(wiki):
    pages = {f"W{i}": "Ash " + token * (100_000 // len(token)) for i, token in enumerate(TOKENS)}
    works = wiki.works(pages)
    assert len(works) + len(wiki.report.failed) == len(pages)
    for work in works:
        check(work)
