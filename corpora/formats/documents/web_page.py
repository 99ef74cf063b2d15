"""The paragraphs of an HTML page, as a browser would part them, less what surrounds the text."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from lxml import etree

from acrostica.errors import Refusal
from corpora import omissions
from corpora.formats.documents.blocks import (
    NOTE_MARK,
    PLAIN,
    STRONG,
    STYLED,
    Block,
    collapsed,
    table,
)
from corpora.formats.plain.decoding import decode
from corpora.formats.tei.parsing import MAX_TAGS, Element
from corpora.layout.draft import LINE_NUMBER, Draft
from corpora.layout.hints import Look, Style
from corpora.work import Break

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "caption", "summary"}
_BLOCKS = {
    *_HEADINGS,
    *("address", "article", "blockquote", "body", "center", "dd", "details", "div", "dl", "dt"),
    *("figure", "footer", "form", "header", "hgroup", "hr", "li", "main", "ol", "p", "pre"),
    *("section", "td", "th", "tr", "ul"),
}
_OPEN, _BLANKS = Style.OPEN, " \t\r\n\f"
_CODE = {"script", "style", "head", "title", "template", "noscript", "svg", "iframe", "object"}
_NUMBER_OF_LINE = r"(?:line|verse)-?(?:num(?:ber)?|no)|lnum|linenumb"
# By a tag, or by a word of a class, id, role or EPUB type.
_LEFT_OUT = {
    omissions.WRAPPING: r"nav(?:bar|igation|box)?|menu|sidebar|breadcrumbs?|banner|contentinfo|"
    r"pg-boilerplate|noprint|ws-noexport|mw-editsection|colophon|imprint|copyright-page|"
    r"button|select|textarea|comments",
    omissions.NOTES: r"aside|rt|(?:sd)?(?:foot|end|rear|side|trans)-?notes?|ftn|"
    r"noteref|fnanchor|references?",
    omissions.NUMBERS: rf"pagebreak|page-?(?:num(?:ber)?|no)|{_NUMBER_OF_LINE}",
    omissions.DIRECTIONS: r"stage-?(?:dir(?:ection)?)?",
    omissions.LISTS: r"toc|landmarks|loi",
    omissions.FIGURES: r"figcaption|illustration-caption",
    omissions.READINGS: r"del",
}
_OMITTED = {
    why: re.compile(rf"(?<!\S)(?:doc-|z3998:)?(?:{w})(?!\S)") for why, w in _LEFT_OUT.items()
}
_POEM = re.compile(r"\b(?:poem|poetry|verses?|song|hymn|lyrics?)\b")
_STANZA = re.compile(r"\b(?:stanza|lg|linegroup|strophe)")
_VERSE = re.compile(r"(?<!\S)(?:line|verse|l|i(?:ndent)?(\d\d?))(?!\S)")
_SPEAKER = re.compile(r"(?<!\S)(?:speaker|z3998:persona)(?!\S)")
_INITIAL = re.compile(r"drop-?(?:cap|initial)|initial|lettrine|first-?letter")
_RULE = re.compile(r"([^{}]*+)\{([^{}]*+)\}|[^{}]++")
_SELECTOR = re.compile(r"\s*\w*\.([\w-]+)\s*")
_BOLD = re.compile(r"font-weight:(?:bold|[6-9])|(?<![\w-])color:(?!black|#0+\b|inherit)")
_CLOSE = re.compile(r"margin(?:-bottom)?:(?:0(?:\.0++1?)?[a-z]*+)++(?:;|$)")


class Role(NamedTuple):
    """What an element does to its contents."""

    left_out: str
    block: bool
    kind: int  # of type
    looks: int
    style: Style | None
    indent: int
    poem: bool
    stanza: bool
    close: bool  # it has no margin below
    numbers_line: bool


class Setting(NamedTuple):
    """What an element inherits."""

    kind: int = PLAIN
    looks: int = 0
    style: Style = Style.UNWRAPPED
    indent: int = 0
    in_poem: bool = False
    linked: bool = False


def parse_page(data: bytes) -> Element:
    if data.count(b"<") > MAX_TAGS:
        raise Refusal(f"The page has more than the limit of {MAX_TAGS:,} tags.")
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    page = etree.fromstring(decode(data).encode(), parser)
    if faults := parser.error_log.filter_from_fatals():
        raise Refusal(f"The page cannot be read to its end: {faults[0].message.strip()}.")
    return etree.Element("html") if page is None else page


class Reader:
    def __init__(self, draft: Draft, styles: str) -> None:
        self.draft, self.blocks = draft, list[Block]()
        self.open: Block | None = None
        self.apart = self.unlinked = self.row_ends = False
        self.number = ""  # of the next row
        self.role = cache(self._role)
        self.rules: dict[str, str] = {}  # the declarations for each class
        styles = re.sub(
            r"@media\s+(?:print|handheld)[^{]{0,99}\{(?:[^{}]*+\{[^{}]*+\})*+", "", styles
        )
        for selectors, declared in _RULE.findall(re.sub(r"/\*[^*]*+\*/", "", styles)):
            for found in filter(None, map(_SELECTOR.fullmatch, selectors.split(","))):
                self.rules[found[1].lower()] = f"{self.rules.get(found[1].lower(), '')};{declared}"

    def read(self, page: Element) -> list[Block]:
        main = page.find(".//main")
        for frame in page.xpath("//header | //footer") if main is None else ():
            if not frame.xpath("ancestor::article | ancestor::section | ancestor::blockquote"):
                frame.tag = "div" if frame.tag == "header" and frame.find(".//a") is None else "nav"
        self.blocks = []
        self._element(page if main is None else main, Setting())
        self._close()
        return self.blocks

    def _role(self, tag: str, names: str, inline: str) -> Role:
        names = names.lower()
        rules = (self.rules.get(name, "") for name in names.split())
        css = "".join(";".join([*rules, inline]).lower().split())
        why = next((w for w, words in _OMITTED.items() if words.search(f"{tag} {names}")), "")
        why = "" if tag in ("html", "body", "main") and why == omissions.WRAPPING else why
        verse = _VERSE.search(names)
        block = (
            tag in _BLOCKS or "display:block" in css or bool(verse and verse[1] and tag == "span")
        )
        strong = tag in ("b", "strong", "big") or _BOLD.search(css) or _INITIAL.search(names)
        styled = tag in ("i", "em") or "font-style:italic" in css or "small-caps" in css
        looks = Look.CENTRED if tag == "center" or "text-align:center" in css else Look.NONE
        stanza = block and bool(_STANZA.search(names))
        style = Style.VERSE if stanza else None
        if tag == "pre" or "white-space:pre" in css:
            style = Style.OPEN
        elif block and _SPEAKER.search(names):
            style = Style.SPEAKER
        return Role(
            why or omissions.UNREAD * ("display:none" in css and not _INITIAL.search(names)),
            block,
            STRONG if strong else STYLED if styled else PLAIN,
            (Look.RIGHT if "text-align:right" in css else looks).value,
            Style.HEADING if tag in _HEADINGS else style,
            int(verse[1] or 0) if verse else 0,
            block and bool(stanza or verse or _POEM.search(names)),
            stanza,
            bool(_CLOSE.search(css)),
            why == omissions.NUMBERS and bool(re.search(_NUMBER_OF_LINE, names)),
        )

    def _element(self, element: Element, outer: Setting) -> None:
        if (tag := element.tag) in _CODE:
            return
        said = element.items()
        role = self.role(tag, *_names_and_style(dict(said))) if said else self.role(tag, "", "")
        if role.numbers_line and LINE_NUMBER.fullmatch(
            number := "".join(element.itertext()).strip()
        ):
            self.number = number
            if self.open and self.open.rows[-1]:
                self._number(self.open)
        elif role.left_out or (tag in ("sup", "a") and _is_note_mark(element)):
            self.draft.leave_out(role.left_out or omissions.NOTES, "".join(element.itertext()))
        elif tag == "img":
            if len(letter := element.get("alt", "").strip(" \"“‘'")) == 1 and letter.isupper():
                self._text(letter, outer._replace(kind=STRONG, linked=False))
        elif tag == "table":
            self._table(element, outer)
        elif role.block and tag == "span":  # a verse, which a <br> may or may not follow
            self.row_ends = True
            self._contents(element, _within(outer, role))
            self.row_ends = True
        elif role.block:
            self._block(element, role, outer)
        else:
            linked = outer.linked or (tag == "a" and "href" in element.attrib)
            same = role.kind <= outer.kind and linked == outer.linked and role.style is None
            self._contents(element, outer if same else _within(outer, role)._replace(linked=linked))

    def _contents(self, element: Element, setting: Setting) -> None:
        """Most elements of a poem are <br> or a bare <span>, and most texts mere indentation."""
        text, laid_out = element.text, setting.style is not _OPEN
        for child in element:
            breaks = (tag := child.tag) == "br"
            at_edge = breaks or not (self.open and self.open.rows[-1])
            if text and not (at_edge and laid_out and not text.strip(_BLANKS)):
                self._text(text, setting)
            if breaks:
                (self.open or self._begin(setting)).rows.append([])
                self.row_ends = False
            elif tag == "span" and not child.keys() and not len(child):
                self._text(child.text or "", setting)
            else:
                self._element(child, setting)
            text = child.tail
        if text:
            self._text(text, setting)

    def _block(self, element: Element, role: Role, outer: Setting) -> None:
        self._close()
        tag, first, setting = element.tag, len(self.blocks), _within(outer, role)
        # In a poem, a paragraph may be a verse or a stanza, which its line breaks will show.
        paragraph = tag == "p" and not (setting.in_poem or role.close)
        spaced = paragraph or role.stanza or tag in _HEADINGS or tag in ("blockquote", "pre")
        spaced |= role.poem and len(element) > 1 and element[0].tag != "span"
        self.apart |= spaced
        self._contents(element, setting)
        self._close()
        self.apart |= spaced
        own = self.blocks[first:] if len(self.blocks) == first + 1 else ()
        if tag == "hr":
            self.blocks.append(Block(before=Break.POEM))
        elif tag == "p" and not own and first == len(self.blocks):
            self.blocks.append(Block())  # an empty paragraph, typed for a gap
        for block in own:
            if paragraph and len(block.rows) == 1 and block.style == Style.UNWRAPPED:
                block.style = Style.BLOCK
            if tag == "div" and len(block.rows[0]) == 1 and block.rows[0][0][1] == STRONG:
                block.runs_on = len(block.text) == 1 and block.style != Style.HEADING
                self.apart &= not block.runs_on

    def _table(self, element: Element, outer: Setting) -> None:
        self._close()
        linked = element.xpath("count(.//tr[td/a[contains(@href, '#')][not(contains(., '['))]])")
        if linked > 3 and linked > 0.7 * element.xpath("count(.//tr)"):
            self.draft.leave_out(omissions.LISTS, "".join(element.itertext()))
            return
        before, rows = self.blocks, []
        for row in element.xpath("tr | */tr | caption"):
            cells = []
            for cell in row if row.tag == "tr" else [row]:
                self.blocks = []
                self._element(cell, outer)
                self._close()
                cells.append(self.blocks)
            rows.append(cells)
        self.blocks, self.apart = before, True
        self.blocks += [Block(), *table(rows)]

    def _begin(self, setting: Setting) -> Block:
        self.open = Block([[]], setting.style, setting.looks, apart=self.apart)
        self.apart = self.unlinked = False
        return self.open

    def _text(self, text: str, setting: Setting) -> None:
        block = self.open
        if setting.style is _OPEN:
            rows = (block or self._begin(setting)).rows
            first, *others = text.split("\n")
            rows[-1].append((first, setting.kind))
            rows += [[(other, setting.kind)] for other in others]
        else:
            begins = self.row_ends or not (block and block.rows[-1])
            if not (text := text.lstrip(_BLANKS) if begins else text):
                return
            text, block = collapsed(text), block or self._begin(setting)
            if begins:
                if block.rows[-1]:
                    block.rows.append([])
                text, self.row_ends = " " * setting.indent + text, False
                if self.number:
                    self._number(block)
            block.rows[-1].append((text, setting.kind))
        self.unlinked = self.unlinked or (not setting.linked and any(map(str.isalnum, text)))

    def _number(self, block: Block) -> None:
        block.numbers = block.numbers or {}
        block.numbers[len(block.rows) - 1], self.number = self.number, ""

    def _close(self) -> None:
        if block := self.open:
            if len(block.rows) > 1 and not block.rows[-1]:  # a last <br> makes no line
                block.rows.pop()
            if (
                self.unlinked
                or block.style == Style.HEADING
                or not any(map(str.isalnum, block.text))
            ):
                self.blocks.append(block)
            else:
                self.draft.leave_out(omissions.LISTS, block.text)  # nothing but links
        self.open = None


def _names_and_style(said: dict[str, str]) -> tuple[str, str]:
    names = f"{said.get('class', '')} {said.get('epub:type', '')} {said.get('role', '')}"
    if (key := said.get("id", "").rstrip("0123456789")).isalpha():
        names += f" {key}"
    inline = said.get("style", "")
    if "align" in said:
        inline += f";text-align:{said['align']}"
    if "color" in said:
        inline += f";color:{said['color']}"
    return names, inline


@lru_cache(1024)
def _within(outer: Setting, role: Role) -> Setting:
    return Setting(
        max(outer.kind, role.kind),
        role.looks or outer.looks,
        outer.style if role.style is None else role.style,
        role.indent or outer.indent,
        outer.in_poem or role.poem,
        outer.linked,
    )


def _is_note_mark(element: Element) -> bool:
    pointing = element.tag == "sup" or "#" in element.get("href", "")
    return pointing and bool(NOTE_MARK.fullmatch("".join(element.itertext())))
