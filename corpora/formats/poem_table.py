"""Poems as the rows of a CSV or TSV file, or as the records of JSON or JSON Lines."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from html import unescape
from itertools import groupby
from typing import Any
from unicodedata import normalize

from acrostica.errors import Refusal
from acrostica.sheets import column_key, delimited, under_header
from corpora.formats import plain
from corpora.formats.plain.decoding import decode
from corpora.source import MAX_TEXT, NotText, Report, Source
from corpora.text.language import code_of
from corpora.work import Work

SUFFIXES = (".csv", ".tsv")
# For each field, the usual names of its column, likeliest first.
COLUMNS = {
    "text": "text lines poem content body verses stanzas paragraphs poemtext texte testo texto "
    "текст line verse",
    "title": "title poemtitle poemname titre titel titolo titulo название",
    "author": "author poet authorname poetname creator auteur autor autore автор",
    "date": "date year",
    "language": "language lang",
    "licence": "licence license",
    "id": "id poemid",
}
_JSON = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s*\[)?\s*\{\s*\"[^\"\n]*\"\s*:")
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0")  # as pandas writes a column of years that has blanks
_TAG = re.compile(r"(?i)</?(?:b|br|div|em|i|p|span|strong)(?:\s[^<>]{0,200})?/?>")
_LINE_END = re.compile(r"(?i)<br ?/?>[ \t]*\r?\n?|</(?:p|div)>")

Record = dict[str, Any]


def recognises(name: str, head: bytes) -> bool:
    return name.lower().endswith(SUFFIXES) or bool(
        _JSON.match(head.replace(b"\0", b"").lstrip(b"\xff\xfe"))
    )


def named_columns(given: str) -> dict[str, str]:
    """The column of each field that the user names, as in "text=body,title=name"."""
    parts = (part.partition("=") for part in given.split(","))
    named = {field.strip(): column.strip() for field, _, column in parts}
    if not (named.keys() <= COLUMNS.keys() and all(named.values())):
        raise Refusal(f"Name columns as in text=body,title=name, for any of {', '.join(COLUMNS)}.")
    return named


def with_columns(source: Source, given: str) -> Source:
    return replace(source, listing=json.dumps({"columns": named_columns(given)}))


def read(source: Source, report: Report) -> Iterator[Work]:
    named = json.loads(source.listing or "{}").get("columns", {})
    wanted = {
        f: [column_key(named[f])] if f in named else names.split() for f, names in COLUMNS.items()
    }
    is_json = not source.plain_name.suffix.lower().endswith(SUFFIXES)
    text = decode(source.read())
    records = _json_records(text, wanted["text"]) if is_json else _csv_records(text, wanted["text"])
    poems = [poem for record in records if (poem := _fields(record, wanted))["text"].strip()]
    if not poems:
        raise NotText(
            f"No column or field named {named.get('text') or 'text, lines or poem'} holds text. "
            f"Name the one that does, as in {source.plain_name.name}#text=body; with an upload, "
            "give text=body as its columns."
        )
    # A table may have a row for each verse, with the poem's title on each.
    by_line = not any("\n" in poem["text"].strip() for poem in poems)
    if by_line and len({poem["id"] for poem in poems}) == len(poems):
        poems = [poem | {"id": ""} for poem in poems]
    keys: Counter[str] = Counter()
    for _, rows in groupby(
        poems, lambda p: (p["id"], p["title"], p["author"]) if by_line else id(p)
    ):
        first, *others = rows
        body = "\n".join(row["text"] for row in (first, *others))
        title = (
            " ".join(first["title"].split())
            or " ".join(body.strip().partition("\n")[0].split())[:80]
        )
        keys[key := first["id"] or f"{first['author']}/{title}"] += 1
        key = f"{source.name}#{key}" + f" ({keys[key]})" * (keys[key] > 1)
        try:
            work, left_out = plain.read_string(body, key=key, title=title)
        except Refusal as refusal:
            report.warnings.append(f"{key}: {refusal}")
            continue
        report.leave_out(source.name, left_out)
        work.author, work.date, work.licence = (
            " ".join(first[f].split()) for f in ("author", "date", "licence")
        )
        work.language, work.has_rows = code_of(first["language"]), False
        yield work


def _fields(record: Record, wanted: dict[str, list[str]]) -> dict[str, str]:
    values = {column_key(name): value for name, value in record.items() if value not in (None, "")}
    given = {
        field: [_text(values[name], field) for name in names if name in values] or [""]
        for field, names in wanted.items()
    }
    # Beside a column of several lines, one that is named "poem" may hold only a number or title.
    given["text"].sort(key=lambda text: "\n" not in text.strip())
    return {field: texts[0] for field, texts in given.items()}


def _text(value: Any, field: str) -> str:
    """Lists are lines, and lists of lists are stanzas."""
    if isinstance(value, dict):
        inner = next((value[key] for key in ("text", "lines", "name") if key in value), "")
        return _text(inner, field)
    if isinstance(value, list):
        parts = [_text(part, field) for part in value]
        stanzas = any(isinstance(part, list) for part in value) or any(
            "\n" in p.strip() for p in parts
        )
        return ("\n\n" if stanzas else "\n").join(part.rstrip("\r\n") for part in parts)
    text = "" if value is None else str(value).replace("\0", "")
    if _TAG.search(text):  # scraped from a page
        text = unescape(_TAG.sub("", _LINE_END.sub("\n", text)))
    if field == "text":
        return text if "\n" in text else text.replace("\\n", "\n")
    whole = field != "title" and _WHOLE_NUMBER.fullmatch(text)
    return whole[1] if whole else normalize("NFC", text)


def _csv_records(text: str, names: list[str]) -> Iterator[Record]:
    csv.field_size_limit(MAX_TEXT)

    def is_header(cells: list[str]) -> bool:
        unsplit = re.search("[,;|]", "".join(cells))
        return not (unsplit or set(map(column_key, cells)).isdisjoint(names))

    header, rows = under_header(delimited(text, strict=True), is_header)
    return (dict(zip(header, cells, strict=False)) for _, cells in rows if cells != header)


def _json_records(text: str, names: list[str]) -> Iterator[Record]:
    decoder, at, space = json.JSONDecoder(), 0, re.compile(r"\s*")
    while (at := space.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            raise Refusal(
                f"The JSON is truncated or faulty at line {error.lineno}: {error.msg}."
            ) from error
        yield from _within(value, names, {})


def _within(value: Any, names: list[str], outer: Record) -> Iterator[Record]:
    """The records at any depth. They take what their collection says, such as its author."""
    if isinstance(value, dict) and not set(map(column_key, value)).isdisjoint(names):
        yield outer | value
    elif isinstance(value, dict | list):
        inner = value.values() if isinstance(value, dict) else value
        shared = {
            key: value[key]
            for key in ("author", "poet", "language")
            if isinstance(value, dict) and key in value
        }
        for part in inner:
            yield from _within(part, names, outer | shared)
