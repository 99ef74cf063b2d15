"""The formats that can be read, and which of them a file is in.

A format is a module with `recognises(name, head) -> bool` and one of:

- `read(source, report) -> Iterator[Work]`, where a file is read by itself;
- `divide(sources, scratch, report) -> Iterator[Portion]`, where files are too large for that
  or belong together. It gets all the files of that format in one run.
"""

from collections.abc import Iterator, Sequence
from importlib import import_module
from types import ModuleType
from typing import Protocol

from acrostica.errors import Refusal
from corpora.source import Report, Source
from corpora.work import Work

# Tried in order and imported only when reached. Plain text takes whatever is left.
FORMATS = (
    "wikiextractor",
    "wiki",
    "wikitext",
    "tei",
    "tess",
    "plain",
)


class Portion(Protocol):
    """A share of the reading that can be sent to another process."""

    @property
    def size(self) -> int: ...  # about how many bytes of text

    @property
    def sources(self) -> Sequence[Source]: ...

    def read(self, report: Report) -> Iterator[Work]: ...


def load(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name}")


def format_of(source: Source) -> str:
    head = source.head()
    if not head:
        raise Refusal("The file is empty.")
    return next(name for name in FORMATS if load(name).recognises(str(source.plain_name), head))
