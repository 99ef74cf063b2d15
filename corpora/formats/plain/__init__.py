"""Plain text, in any common encoding."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from unicodedata import normalize

from acrostica.errors import Refusal
from corpora.formats.plain.decoding import decode, encoding_of, with_newlines
from corpora.formats.plain.gutenberg import Book, unwrap
from corpora.formats.plain.tidying import take_front_matter, tidy
from corpora.omissions import WRAPPING
from corpora.source import NotText, Report, Source
from corpora.text.language import code_of
from corpora.text.numbering import Numbering
from corpora.work import Document, Work

_MARKUP = re.compile(
    r"\s*(?:(?P<XML>(?:<!--.*?-->\s*)*<(?:\?xml|!DOCTYPE (?!html)|[\w:]+\s[^>]*xmlns))"
    r"|(?P<RTF>{\\rtf))",
    re.IGNORECASE | re.DOTALL,
)
_REFERENCE = re.compile(
    r"([^\W_][\w. ]{0,24}?\d+(?:[:.,]\d+)*[a-z]?) *\t+|(\w[\w. ]{0,24}? \d+:\d+) +"
)
RANK = 100  # it takes whatever is left


def recognises(name: str, head: bytes) -> bool:
    return True


def read(source: Source, report: Report) -> Iterator[Work]:
    name = source.plain_name
    title = name.stem if name.suffix[1:].isalpha() else name.name
    work, left_out = read_string(_text_of(source), key=source.name, title=title)
    report.leave_out(source.name, left_out)
    yield work


def _text_of(source: Source) -> str:
    if source.size > 1 << 20:
        encoding_of(source.head())  # spares reading a large file that is no text
    text = decode(source.read().removesuffix(b"\x1a"))  # DOS ends a text with Ctrl-Z
    if markup := _MARKUP.match(text[:2000]):
        raise NotText(f"This is {markup.lastgroup} of a kind that cannot be read as a text.")
    if source.plain_name.suffix.lower() in (".xml", ".json", ".jsonl", ".ndjson", ".html", ".htm"):
        raise NotText("Its content is in none of the formats that its name suggests.")
    return text


def read_string(text: str, *, key: str, title: str) -> tuple[Work, Counter[str]]:
    """The work, and how much was left out of it for each reason."""
    from corpora.layout.table import lay_out, new_tally, omissions  # loads Numba

    # One name for each stage of the text, so that a large one is never held many times over.
    whole = len(text := with_newlines(text))
    text, *stated = unwrap(text)
    text, fields = take_front_matter(text)
    fields = dict(zip(Book._fields[1:], stated, strict=True)) | fields
    text = tidy(text)
    wrapping = whole - len(text)
    text, references = _take_references(text)
    data, tally = text.encode(errors="replace"), new_tally()
    del text
    data, table = lay_out(data, b"", tally)
    if not table:
        raise Refusal("There is no text in it.")
    title = normalize("NFC", fields.pop("title") or title)
    work = Work(key, title, data, table, [Document(title)], has_rows=True)
    for name, value in fields.items():
        setattr(work, name, code_of(value) if name == "language" else normalize("NFC", value))
    work.citations = Numbering(work)
    if references:
        rows = work.rows["number"].tolist()
        work.citations = [references[row - 1] for row in rows]
    return work, omissions(tally) + Counter({WRAPPING: wrapping})


def _take_references(text: str) -> tuple[str, list[str]]:
    """Where nearly every row begins as "Gen 1:1" does: the text without those, and each row's."""
    sample = [row for row in text[:8000].split("\n", 24)[:24] if row.strip()]
    cited = [match[0] for row in sample if (match := _REFERENCE.match(row))]
    if len(cited) < max(0.6 * len(sample), 2) or cited[0].strip().isdecimal():
        return text, []
    rows, references = text.split("\n"), []
    for index, row in enumerate(rows):
        match = _REFERENCE.match(row)
        references.append(match[0].strip() if match else "")
        rows[index] = row[match.end() :] if match else row
    # A row that has none carries on the last; a title belongs to the first.
    first = next(filter(None, references))
    return "\n".join(rows), list(
        accumulate(references, lambda last, own: own or last, initial=first)
    )[1:]
