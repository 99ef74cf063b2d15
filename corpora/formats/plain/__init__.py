"""Plain text, in any common encoding."""

from collections.abc import Iterator

from acrostica.errors import Refusal
from corpora.builder import WorkBuilder
from corpora.source import NotText, Report, Source
from corpora.work import Break, Kind, Work


def recognises(name: str, head: bytes) -> bool:
    return True


def read(source: Source, report: Report) -> Iterator[Work]:
    import chardet

    data = source.read()
    encoding = chardet.detect(data)["encoding"]
    if not encoding or data.startswith((b"%PDF", b"<?xml")):
        raise NotText("This is not a text file.")
    yield read_string(data.decode(encoding), key=source.name, title=source.plain_name.stem)


def read_string(text: str, *, key: str, title: str) -> Work:
    builder, before = WorkBuilder(), Break.POEM
    for line in text.splitlines():
        if line.strip():
            builder.add(line.strip(), Kind.PARAGRAPH if len(line) > 130 else Kind.VERSE, before)
        before = Break.NONE if line.strip() else Break.STANZA
    if not len(builder):
        raise Refusal("There is no text in it.")
    return builder.finish(key=key, title=title)
