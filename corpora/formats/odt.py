"""OpenDocument texts, zipped or flat."""

from collections.abc import Iterator

from acrostica.errors import Refusal
from corpora.source import ZIP, NotText, Report, Source
from corpora.work import Work


def recognises(name: str, head: bytes) -> bool:
    return b"<office:document " in head[:200]


def recognises_members(names: list[str]) -> bool:
    return "META-INF/manifest.xml" in names and not {"content.xml", "encrypted-package"}.isdisjoint(
        names
    )


def read(source: Source, report: Report) -> Iterator[Work]:
    from corpora.formats.documents import blocks, open_document, package
    from corpora.formats.tei.parsing import parse
    from corpora.layout.draft import Draft

    if source.head().startswith(ZIP):
        with package.opened(source) as parts:
            if b"encryption-data" in parts.read("META-INF/manifest.xml"):
                raise Refusal(package.ENCRYPTED)
            content, metadata = parts.xml("content.xml"), parts.xml("meta.xml", needed=False)
            sheets = [parts.xml("styles.xml", needed=False), content]
    else:
        sheets = [content := parse(source.read(), report.warnings.append)]
        metadata = content
    if (text := content.find("{*}body/{*}text")) is None:
        raise NotText("This is a spreadsheet or a presentation, not a text.")
    draft = Draft()
    blocks.write(open_document.Reader(sheets, draft).blocks(text), draft)
    title = package.stated(metadata, "title")
    yield draft.finish(source, report, title=title or source.plain_name.stem)
