"""Small files in the formats of word processors, e-books and printers."""

import zipfile

from corpora.reading import read_works
from corpora.source import Report
from corpora.work import Kind

POEM = [
    "Morning comes over the hill,",
    "A lark is up in the blue,",
    "Rivers are running still,",
    "Iris is wet with the dew.",
    "All of the garden is bright,",
    "Now that the dark has gone;",
    "Nothing is left of the night,",
    "Even the moon moves on.",
]
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
OPEN = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "style", "table", "fo")
)


def read(path, content=None):
    """The works in a file, and the report."""
    if isinstance(content, dict):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, part in content.items():
                archive.writestr(name, part)
    elif content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    report = Report()
    return list(read_works([path], report, "en")), report


def lines(path, content=None):
    works, report = read(path, content)
    assert not report.failed
    return [line for work in works for line in work.lines()]


def verses(path, content=None):
    return [line.text for line in lines(path, content) if line.kind == Kind.VERSE]


def refusal(path, content):
    works, report = read(path, content)
    assert not works
    return report.failed[0][1]


def docx(body, **parts):
    named = {
        f"word/{name}.xml": f"<w:{name} {WORD}>{xml}</w:{name}>" for name, xml in parts.items()
    }
    document = f"<w:document {WORD}><w:body>{body}</w:body></w:document>"
    return {"[Content_Types].xml": "<Types/>", "word/document.xml": document, **named}


def odt(body, styles=""):
    text = f"<office:body><office:text>{body}</office:text></office:body>"
    content = f"<office:document-content {OPEN}>{styles}{text}</office:document-content>"
    return {"mimetype": "", "META-INF/manifest.xml": "<manifest/>", "content.xml": content}


def epub(pages, spine, metadata=""):
    items = "".join(f'<item id="{name}" href="{name}%20x.xhtml"/>' for name in pages)
    package = (
        f'<package xmlns:dc="http://purl.org/dc/elements/1.1/"><metadata>{metadata}</metadata>'
        f"<manifest>{items}</manifest><spine>{spine}</spine></package>"
    )
    return {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="book/all.opf"/></container>',
        "book/all.opf": package,
        **{f"book/{n} x.xhtml": f"<html><body>{page}</body></html>" for n, page in pages.items()},
    }


def pdf(*pages, trailer="", mode=0):
    """Each page is a list of (x, y from the top, size, text), drawn in that order."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Times-Roman/Encoding<</Differences[1/Lslash]>>>>",
    ]
    for page in pages:
        drawn = "".join(
            f"BT {mode} Tr/F {size} Tf {x} {800 - y} Td({text})Tj ET\n" for x, y, size, text in page
        )
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]"
            f"/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(drawn)}>>stream\n{drawn}endstream")
    body = "".join(f"{number} 0 obj\n{one}\nendobj\n" for number, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF\n".encode()


def alto(rows):
    def block(kind, texts, top):
        drawn = "".join(
            f'<TextLine HPOS="100" VPOS="{top + 40 * n}" WIDTH="600" HEIGHT="30">'
            + "<SP/>".join(f'<String CONTENT="{word}"/>' for word in text.split())
            + "</TextLine>"
            for n, text in enumerate(texts)
        )
        return f'<TextBlock TAGREFS="{kind}">{drawn}</TextBlock>'

    tags = '<Tags><OtherTag ID="a" LABEL="MarginTextZone"/></Tags>'
    blocks = block("a", [f"Gloss on {rows[0]}"], 100) + block("", rows, 100)
    return f"<alto>{tags}<Layout><Page><PrintSpace>{blocks}</PrintSpace></Page></Layout></alto>"


def page_xml(rows):
    def region(key, kind, texts, top):
        drawn = "".join(
            f'<TextLine><Coords points="100,{top + 40 * n} 700,{top + 40 * n + 30}"/>'
            f"<TextEquiv><Unicode>{text}</Unicode></TextEquiv></TextLine>"
            for n, text in enumerate(texts)
        )
        return f'<TextRegion id="{key}" type="{kind}">{drawn}</TextRegion>'

    order = '<RegionRefIndexed index="1" regionRef="a"/><RegionRefIndexed index="0" regionRef="b"/>'
    regions = region("a", "", rows[2:], 180) + region("b", "", rows[:2], 100)
    return (
        f"<PcGts><Page><ReadingOrder><OrderedGroup>{order}</OrderedGroup></ReadingOrder>"
        f"{regions}{region('c', 'catch-word', [rows[0][:3]], 260)}</Page></PcGts>"
    )


def hocr(rows):
    drawn = "".join(
        f"<span class='ocr_line' title='bbox 100 {100 + 40 * n} 700 {130 + 40 * n}'>"
        + "".join(f"<span class='ocrx_word'>{word}</span>" for word in text.split())
        + "</span>"
        for n, text in enumerate(rows)
    )
    return f"<html><body><div class='ocr_page'>{drawn}</div></body></html>"
