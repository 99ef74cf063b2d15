"""Gathers a format's rows with their hints, and makes a Work of them through the classifier."""

import re
from collections import Counter
from unicodedata import normalize

import numpy as np

from corpora.layout.hints import Look, Style
from corpora.layout.table import lay_out, new_tally, omissions
from corpora.source import Report, Source
from corpora.text.numbering import Numbering
from corpora.work import Break, Document, Work

LINE_NUMBER = re.compile(r"\d{1,5}[a-f]?")
_SPACES = re.compile("[\0-\x08\n-\x1f\x85\xa0\u2028\u2029]")


class Draft:
    def __init__(self) -> None:
        self._texts: list[str] = []
        self._hints: list[int] = []
        self._pages: list[str] = []
        self._citations: list[str] = []
        self._documents: list[Document] = []  # counted in rows
        self._left_out: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._texts)

    def begin_document(self, title: str, *, url: str = "") -> None:
        """Start a part with a title of its own, in which lines are counted afresh."""
        self._documents.append(Document(title, len(self), url))

    def add(
        self,
        text: str,
        style: Style = Style.OPEN,
        *,
        before: Break = Break.NONE,
        looks: Look = Look.NONE,
        indent: int = 0,
        name: str = "",
        page: str = "",
        citation: str = "",
        number: str = "",
    ) -> None:
        """Append a row. An empty one is a blank line, and spaces before the text indent it.

        `name` is a styled opening of the text that may name a speaker. `page` is the label of the
        printed page. `citation` is for a source that has its own references. `number` is printed
        in the margin beside it.
        """
        row = text if text.isprintable() else _SPACES.sub(" ", text)
        self._texts.append(f"{row}\t{number}" if number and style < Style.PARAGRAPH else row)
        named = 0
        if name and len(name := name.strip()) < 40 and row.lstrip().startswith(name):
            named = len(name.encode(errors="replace"))
        indent = indent and min(max(indent, 0), 255)
        self._hints += style, looks, before, indent, named
        self._pages.append(page)
        self._citations.append(citation)

    def leave_out(self, reason: str, text: str) -> None:
        """Account for text that makes no row. corpora.omissions has the reasons."""
        self._left_out[reason] += len(text.strip().encode(errors="replace"))

    def finish(
        self, source: Source, report: Report, *, title: str, key: str = "", **description: str
    ) -> Work:
        """`description` holds further fields of the Work. Give a `key` if a file has several."""
        tally = new_tally()
        data = "\n".join(self._texts).encode(errors="replace")
        text, table = lay_out(data, bytes(self._hints), tally)
        report.leave_out(source.name, self._left_out + omissions(tally))
        title = normalize("NFC", title)
        work = Work(key or source.name, title, text, table, ())
        for name, value in description.items():
            setattr(work, name, normalize("NFC", value))
        rows = work.rows["number"].astype(np.int64) - 1
        work.documents = self._placed(title, rows)
        pages = [self._pages[row] for row in rows.tolist()] if any(self._pages) else ()
        work.citations = Numbering(work, pages)
        if any(self._citations):
            given = (self._citations[row] for row in rows.tolist())
            work.citations = [own or ours for own, ours in zip(given, work.citations, strict=True)]
        return work

    def _placed(self, title: str, rows: np.ndarray) -> list[Document]:
        """The documents that have lines, counted in lines."""
        firsts = np.searchsorted(rows, [document.first_line for document in self._documents])
        documents = {0: Document(title)}
        for document, first in zip(self._documents, firsts.tolist(), strict=True):
            if first < len(rows):
                documents[first] = document._replace(first_line=first)
        return list(documents.values())
