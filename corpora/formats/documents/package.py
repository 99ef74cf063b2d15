"""The parts of a zip file that is one document."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from io import BytesIO

from acrostica.errors import Refusal
from corpora.formats.tei.parsing import Element, parse
from corpora.source import MAX_TEXT, Source, check_expansion
from corpora.text.language import code_of

ENCRYPTED = "The document is encrypted. Save a copy without its password or copy protection."
_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive, self.names = archive, set(archive.namelist())
        self.packed = self.unpacked = self.tags = 0

    def read(self, name: str) -> bytes:
        if name not in self.names:
            raise Refusal(f"The document is damaged: its part {name} is missing.")
        part = self.archive.getinfo(name)
        if part.flag_bits & 1:
            raise Refusal(ENCRYPTED)
        self.packed += part.compress_size
        self.unpacked += part.file_size
        check_expansion(self.packed, self.unpacked)
        if self.unpacked > MAX_TEXT:
            raise Refusal(f"The text is larger than the limit of {MAX_TEXT >> 20} MB.")
        with self.archive.open(part) as stream:
            data = stream.read(part.file_size + 1)  # its header may understate it
        # Each tag costs far more than its bytes. Real documents pack one or two into a byte.
        self.tags += data.count(b"<")
        if self.tags > max(10 * self.packed, 500_000):
            raise Refusal("It unpacks to over 10 tags for each byte, like a decompression bomb.")
        return data

    def xml(self, name: str, *, needed: bool = True) -> Element:
        return parse(
            self.read(name) if needed or name in self.names else b"<none/>", lambda _: None
        )


@contextmanager
def opened(source: Source) -> Iterator[Package]:
    try:
        with zipfile.ZipFile(BytesIO(source.read())) as archive:
            yield Package(archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise Refusal(f"The document is truncated or damaged ({error}).") from error


def stated(metadata: Element, name: str) -> str:
    """A Dublin Core field, such as the title."""
    value = " ".join((metadata.findtext(f".//{_DUBLIN_CORE}{name}") or "").split())
    return code_of(value) if name == "language" else value


@lru_cache(1024)
def local_name(tag: str) -> str:
    return tag.rpartition("}")[2]
