"""PDF files that have a text layer."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from acrostica.errors import Refusal
from corpora.source import MAX_TEXT, Report, Source, check_expansion
from corpora.work import Work

if TYPE_CHECKING:
    from corpora.formats.printed.page import Page

MAX_FILE, MAX_PAGES = 1 << 30, 20_000
MEMORY, SECONDS = 512 << 20, 10  # for PDFium, and more for a larger file
_FILE_NAME = re.compile(r"(?i)untitled|^about:|^microsoft word|\.[a-z]{3,4}$")


def recognises(name: str, head: bytes) -> bool:
    return head.startswith(b"%PDF-") or (name.lower().endswith(".pdf") and b"%PDF-" in head[:1024])


def read(source: Source, report: Report) -> Iterator[Work]:
    from corpora.formats.printed import furniture, order, page, turned
    from corpora.layout.draft import Draft
    from corpora.layout.hints import Look, Style

    if source.plain_name.suffix.lower() == ".txt":
        raise Refusal("This is a PDF that is named as a text file. Rename it to end in .pdf.")
    pages, title = _pages(source.read(MAX_FILE))
    if not any(leaf.lines for leaf in pages):
        raise Refusal(
            "The PDF has no text layer: its pages are pictures. Run OCR on it, and import the "
            "PDF, ALTO, PAGE or hOCR that results."
        )
    if 2 * (blank := sum(not leaf.lines for leaf in pages)) > len(pages):
        report.warnings.append(f"{source.name}: {blank} of {len(pages)} pages have no text layer.")
    draft, body = Draft(), page.body_size(pages)
    furniture.remove_heads(pages, body, draft)
    furniture.number_pages(pages)
    for leaf in pages:
        page.mirror_if_leftwards(leaf)
        furniture.remove_notes(leaf, body, draft)
        usual = page.body_size([leaf]) if len(leaf.lines) > 8 else body
        furniture.take_line_numbers(leaf)
        pieces, leaf.lines = leaf.lines, []
        for piece in pieces:
            if len(piece.text) == 1 and piece.text.isupper() and piece.size > 1.7 * body:
                leaf.initials.append(piece)
            else:
                if piece.size > 1.15 * max(body, usual):
                    piece.looks |= Look.STRONG
                leaf.lines.append(piece)
        large = [line for line in leaf.lines if line.size > 1.25 * max(body, usual)]
        for line in large if len(large) < min(4, len(leaf.lines)) else ():  # a title, and no poem
            line.style = Style.HEADING
        page.join_initials(leaf)
        leaf.lines = order.in_reading_order(leaf.lines)
    turned.join_turned(pages)
    page.mark_unwrapped(pages)
    page.write(pages, draft)
    yield draft.finish(source, report, title=title or source.plain_name.stem)


def _pages(data: bytes) -> tuple[list["Page"], str]:
    import pypdfium2

    from corpora.formats.printed.confined import confined
    from corpora.formats.printed.page import Page
    from corpora.formats.printed.text_layer import TextLayer

    def extract() -> Iterator[Page | str]:
        """The title, and then the pages."""
        size = 0
        with pypdfium2.PdfDocument(data) as document:
            if len(document) > MAX_PAGES:
                raise Refusal(f"The PDF has more than the limit of {MAX_PAGES:,} pages.")
            yield document.get_metadata_value("Title").strip()
            for index, leaf in enumerate(document):
                layer = TextLayer(leaf)
                check_expansion(len(data), size := size + len(layer.text))
                if size > MAX_TEXT:
                    raise Refusal(f"The text is larger than the limit of {MAX_TEXT >> 20} MB.")
                yield Page([p for p in layer.pieces() if p.text], document.get_page_label(index))
                leaf.close()

    if b"%%EOF" not in data[-65536:]:  # PDFium would make what it could of the rest
        raise Refusal("The PDF is truncated: it ends too early.")
    try:
        title, *pages = confined(
            extract(), memory=MEMORY + 2 * len(data), seconds=SECONDS * (1 + (len(data) >> 19))
        )
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise Refusal("The PDF is encrypted. Save a copy without its password.") from error
        raise Refusal(f"The PDF is damaged: {error}") from error
    return cast(list[Page], pages), "" if _FILE_NAME.search(str(title)) else str(title)
