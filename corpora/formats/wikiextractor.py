"""The output of wikiextractor: many pages in a file."""

import re
from collections.abc import Iterator

from corpora.formats.plain import read_string
from corpora.source import Report, Source
from corpora.work import Work


def recognises(name: str, head: bytes) -> bool:
    return head.startswith(b"<doc ")


def read(source: Source, report: Report) -> Iterator[Work]:
    pages = re.findall(r'(?s)<doc id="(.*?)".*?title="(.*?)">(.*?)</doc>', source.read().decode())
    for number, title, text in pages:
        if text.strip():
            yield read_string(text, key=f"{source.name}#{number}", title=title)
