"""MediaWiki export files, above all the dumps of WikiSource."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from corpora.formats import Portion
from corpora.source import Report, Source

_ROOT = re.compile(
    rb"[^<]{0,99}(?:<[?!](?:[^<>]*+)>[^<]*+|<!DOCTYPE[^<]*+)*+<(?:\w+:)?mediawiki[\s>]"
)


def recognises(name: str, head: bytes) -> bool:
    return bool(_ROOT.match(head.replace(b"\0", b"")))


def divide(sources: Sequence[Source], scratch: Path, report: Report) -> Iterator[Portion]:
    from corpora.formats.wiki.division import divide_dumps

    return divide_dumps(sources, scratch, report)
