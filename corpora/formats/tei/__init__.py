"""TEI: P5, P4, `teiCorpus` and EpiDoc.

lxml parses the file, Python settles the few elements that offer a choice, and kernels turn the
rest into lines.
"""

import re
from collections.abc import Iterator

from corpora.source import Report, Source
from corpora.work import Work

_ROOT = re.compile(rb"<(?:!DOCTYPE\s+)?(?:[\w.-]+:)?(?:TEI|teiCorpus)(?:\.2)?[\s>\[]")


def recognises(name: str, head: bytes) -> bool:
    head = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")  # UTF-16, and its mark
    return name.lower().endswith(".tei") or (head.startswith(b"<") and bool(_ROOT.search(head)))


def read(source: Source, report: Report) -> Iterator[Work]:
    from corpora.formats.tei.works import read_works  # loads Numba

    return read_works(source, report)
