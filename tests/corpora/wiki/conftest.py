from xml.sax.saxutils import escape

import pytest

from corpora.reading import read_works
from corpora.source import Report

SPACES = {"Talk": 1, "Category": 14, "Author": 102, "Page": 104, "Index": 106}


def export(pages, language="en", time="2020-01-01T00:00:00Z", spaces=SPACES):
    names = "".join(f'<namespace key="{key}">{name}</namespace>' for name, key in spaces.items())
    body = "".join(
        f"<page><title>{escape(title)}</title><ns>{spaces.get(title.split(':')[0], 0)}</ns>"
        f"<revision><id>{number}</id><timestamp>{time}</timestamp>"
        f"<text>{escape(text)}</text></revision></page>\n"
        for number, (title, text) in enumerate(pages.items(), 1)
    )
    return (
        f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="{language}">'
        f"<siteinfo><dbname>{language}wikisource</dbname><namespaces>{names}</namespaces>"
        f"</siteinfo>\n{body}</mediawiki>"
    )


class Wiki:
    """Writes dumps and reads them."""

    export = staticmethod(export)

    def __init__(self, folder):
        self.folder, self.report = folder, Report()

    def read_files(self, files):
        for name, data in files.items():
            (self.folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return list(read_works([self.folder / name for name in files], self.report))

    def works(self, pages, **options):
        return self.read_files({"dump.xml": export(pages, **options)})

    def texts(self, pages, **options):
        works = self.works(pages, **options)
        return {work.title: [line.text for line in work.lines()] for work in works}

    def lines(self, text, language="en"):
        """The lines of one page or, given a list, of consecutive scanned pages."""
        if isinstance(text, list):
            pages = {f"Page:B.djvu/{number}": scan for number, scan in enumerate(text, 1)}
        else:
            pages = {"A page": text}
        return [line for work in self.works(pages, language=language) for line in work.lines()]


@pytest.fixture
def wiki(tmp_path, monkeypatch):
    monkeypatch.setenv("ACROSTICA_HOME", str(tmp_path / "home"))
    return Wiki(tmp_path)
