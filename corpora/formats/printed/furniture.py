"""Takes running heads, page and line numbers and the notes at the foot off printed pages."""

import math
import re
from collections import Counter, defaultdict

from corpora import omissions
from corpora.formats.printed.page import Page, Placed, usual_pitch
from corpora.layout.draft import LINE_NUMBER, Draft
from corpora.layout.hints import Look

NEAR = 2  # pages: heads may alternate between left and right
_NUMBER = re.compile(r"\W*(?:(?i:page|p\.|seite) )?(\d{1,4}|[ivxlc]{1,7})(?: ?(?:of|/) ?\d+)?\W*")
_OUTER_NUMBER = re.compile(r"^(\d{1,4}) |\s(\d{1,4})$")
_NOTE = re.compile(r"[\d*†‡§¹²³⁴-⁹]|[\[(]\w{1,3}[\])]|[^\[]+\]")
_NO_WORDS = re.compile(r"[\d\W]+")


def remove_heads(pages: list[Page], body: float, draft: Draft) -> None:
    """Also labels each page with its printed number."""
    pitch = usual_pitch(pages)
    outer = [_outer_lines(page, pitch) for page in pages]
    words = [[(_NO_WORDS.sub("", line.text), line) for line in some] for some in outer]
    offsets = [
        {n - index for line in some for n in _numbers(line)} for index, some in enumerate(outer)
    ]
    for index, page in enumerate(pages):
        near = [
            *range(max(index - NEAR, 0), index),
            *range(index + 1, min(index + NEAR + 1, len(pages))),
        ]
        counted = {offset + index for other in near for offset in offsets[other]}
        removed = []
        for text, line in words[index]:
            alone = _NUMBER.fullmatch(line.text)
            numbers = _numbers(line) & counted
            recurs = any(
                text == same and abs(line.base - other.base) < pitch / 2
                for page_near in near
                for same, other in words[page_near]
            )
            at_foot = line.base >= max(each.base for each in page.lines)
            # "Sonnet 12" at the head of each page is a title, which its type shows.
            plain = line.size < 1.1 * body or not _numbers(line)
            modest = plain and not line.looks & Look.STRONG
            if (alone and (numbers or at_foot or recurs)) or (modest and (numbers or recurs)):
                removed.append(line)
                page.label = str(min(numbers)) if numbers else alone[1] if alone else page.label
        if any(line.text.strip() for line in removed):
            draft.leave_out(omissions.NUMBERS, "".join(line.text for line in removed))
            page.lines = [line for line in page.lines if not any(line is one for one in removed)]


def _numbers(line: Placed) -> set[int]:
    found = _NUMBER.fullmatch(line.text) or _OUTER_NUMBER.search(line.text)
    return {int(part) for part in (found.groups("") if found else ()) if part.isdecimal()}


def _outer_lines(page: Page, pitch: float) -> list[Placed]:
    """Those of the highest and the lowest row, if space or their being numbers parts them."""
    found: list[Placed] = []
    bases = sorted(line.base for line in page.lines)
    for edge in {*bases[:1], *bases[-1:]}:
        row = [line for line in page.lines if abs(line.base - edge) < pitch / 2]
        apart = sum(abs(base - edge) < 1.4 * pitch for base in bases) == len(row)
        found += [line for line in row if apart or _NUMBER.fullmatch(line.text)]
    return found


def number_pages(pages: list[Page]) -> None:
    """A page that opens a chapter seldom shows its number."""
    offsets = Counter(int(p.label) - n for n, p in enumerate(pages) if p.label.isdecimal())
    usual = offsets.most_common(1)[0][0] if offsets else 1
    for index, page in enumerate(pages):
        page.label = page.label or (str(index + usual) if index + usual > 0 else f"[{index + 1}]")


def remove_notes(page: Page, body: float, draft: Draft) -> None:
    """Small type at the foot is notes or an apparatus, unless it is a quotation."""
    large = max((line.base for line in page.lines if line.size > 0.93 * body), default=math.inf)
    foot = [line for line in page.lines if line.base > large]
    marked = [line for line in foot if _NOTE.match(line.text) and not line.text.isdecimal()]
    if marked:
        draft.leave_out(omissions.NOTES, "".join(line.text for line in foot))
        page.lines = [line for line in page.lines if line.base <= large]


def take_line_numbers(page: Page) -> None:
    """A figure by itself on the row of a line is the number of the nearest such."""
    rows = defaultdict(list)
    for line in page.lines:
        if not line.text[0].isdigit():
            rows[round(line.base / 3)].append(line)
    pieces, page.lines = page.lines, []
    for piece in pieces:
        row = round(piece.base / 3)
        if LINE_NUMBER.fullmatch(piece.text) and (
            beside := rows[row - 1] + rows[row] + rows[row + 1]
        ):
            gaps = [max(line.left - piece.right, piece.left - line.right) for line in beside]
            beside[gaps.index(min(gaps))].number = piece.text
        else:
            page.lines.append(piece)
