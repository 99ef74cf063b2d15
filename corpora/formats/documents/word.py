"""The paragraphs of a Word document, with its tracked changes accepted."""

import re
from collections.abc import Iterator

from corpora import omissions
from corpora.formats.documents.blocks import NOTE_MARK, PLAIN, STRONG, STYLED, Block, table
from corpora.formats.documents.package import Package, local_name
from corpora.formats.documents.styles import ALIGNED, Properties, Styles
from corpora.formats.tei.parsing import Element
from corpora.layout.draft import Draft
from corpora.layout.hints import Style
from corpora.work import Break

_OFF = ("0", "false", "off", "none")
_BLACK = ("auto", "000000")
_CHARACTERS = {"tab": "\t", "noBreakHyphen": "-"}
_HEADING = re.compile(r"heading|title|subtitle")
_LEFT_OUT = {"toc ": omissions.LISTS, "index ": omissions.LISTS, "caption": omissions.FIGURES}
_BESIDE = {"notes|comments": omissions.NOTES, "header|footer": omissions.NUMBERS}
_NEVER_READ = ("Fallback", "pPr", "sectPr", "sdtPr")  # a Fallback repeats a text box


def _properties(holder: Element | None) -> Properties:
    found = {}
    for child in holder if holder is not None else ():
        name = local_name(child.tag)
        found[f"{name}.val"] = "1"
        for key, value in child.items():
            found[f"{name}.{local_name(key)}"] = value
    return found


def _points(properties: Properties, name: str) -> float:
    twentieths = properties.get(name, "")
    return int(twentieths) / 20 if twentieths.isdecimal() else 0


class Reader:
    def __init__(self, package: Package, draft: Draft) -> None:
        self.package, self.draft = package, draft
        self.styles = Styles()
        self.default, self.above = "", Properties()
        sheet = package.xml("word/styles.xml", needed=False)
        self.base = _properties(sheet.find("{*}docDefaults//{*}pPr"))
        self.base |= _properties(sheet.find("{*}docDefaults//{*}rPr"))
        for style in sheet.iterfind("{*}style"):
            said = {local_name(key): value for key, value in style.items()}
            about = _properties(style)
            own = _properties(style.find("{*}pPr")) | _properties(style.find("{*}rPr"))
            own["name"] = about.get("name.val", "")
            self.styles.define(said.get("styleId", ""), about.get("basedOn.val", ""), own)
            if said.get("type") == "paragraph" and said.get("default", "0") not in _OFF:
                self.default = said.get("styleId", "")

    def document(self, part: str) -> list[Block]:
        for names, reason in _BESIDE.items():
            for name in self.package.names:
                if re.fullmatch(rf"word/\w*(?:{names})\d*\.xml", name):
                    self._leave_out(reason, self.package.xml(name))
        return list(self._blocks(self.package.xml(part)))

    def _leave_out(self, reason: str, element: Element) -> None:
        self.draft.leave_out(reason, "".join(element.itertext("{*}t", "{*}delText")))

    def _blocks(self, parent: Element) -> Iterator[Block]:
        for child in parent:
            if (name := local_name(child.tag)) == "p":
                yield from self._paragraph(child)
            elif name == "tbl":
                rows = (row.iterfind("{*}tc") for row in child.iterfind("{*}tr"))
                yield from table([[list(self._blocks(cell)) for cell in row] for row in rows])
            elif name not in _NEVER_READ:
                yield from self._blocks(child)

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        holder = paragraph[0] if len(paragraph) and local_name(paragraph[0].tag) == "pPr" else None
        own = _properties(holder)
        key = own.get("pStyle.val", self.default)
        said = self.base | self.styles[key] | own | {"style": key}
        name = said.get("name", key).lower()
        if reason := next((why for start, why in _LEFT_OUT.items() if name.startswith(start)), ""):
            self._leave_out(reason, paragraph)
            return
        block = Block(looks=ALIGNED.get(said.get("jc.val", ""), 0))
        if _HEADING.match(name) or said.get("outlineLvl.val", "9") != "9":
            block.style = Style.HEADING
        if not (
            "contextualSpacing.val" in said
            and said["contextualSpacing.val"] not in _OFF
            and key == self.above.get("style")
        ):
            block.space = max(_points(said, "spacing.before"), _points(self.above, "spacing.after"))
        block.indent = int((_points(said, "ind.left") or _points(said, "ind.start")) / 6)
        block.runs_on = said.get("framePr.dropCap", "none") != "none"
        boxes: list[Block] = []
        self._runs(paragraph, said, block, boxes)
        # A deleted paragraph mark goes with its verse, and leaves no blank line.
        if (
            holder is None
            or holder.find("{*}rPr/{*}del") is None
            and holder.find("{*}rPr/{*}moveFrom") is None
            or block.text
        ):
            self.above = said
            yield block
        yield from boxes

    def _runs(self, parent: Element, said: Properties, block: Block, boxes: list[Block]) -> None:
        for child in parent:
            if (name := local_name(child.tag)) == "r":
                self._run(child, said, block, boxes)
            elif name in ("del", "moveFrom"):
                self._leave_out(omissions.READINGS, child)
            elif name not in _NEVER_READ:
                self._runs(child, said, block, boxes)

    def _run(self, run: Element, said: Properties, block: Block, boxes: list[Block]) -> None:
        for child in run:
            if (name := local_name(child.tag)) == "rPr":
                if own := _properties(child):
                    said = said | self.styles[own.get("rStyle.val", "")] | own
            elif name == "t" or name in _CHARACTERS:
                text = _CHARACTERS.get(name) or child.text or ""
                raised = said.get("vertAlign.val") == "superscript" and NOTE_MARK.fullmatch(text)
                if raised or said.get("vanish.val", "0") not in _OFF:
                    self.draft.leave_out(omissions.NOTES, text)
                else:
                    block.rows[-1].append((text, _type_of(said)))
                    block.size = 10 * _points(said, "sz.val") or 10  # in half points
            elif name in ("br", "cr"):
                if "page" in child.values() and not block.text:
                    block.before = Break.STANZA
                else:
                    block.rows.append([])
            elif len(child):
                boxes += self._blocks(child)


def _type_of(said: Properties) -> int:
    if said.get("b.val", "0") not in _OFF or said.get("color.val", "auto") not in _BLACK:
        return STRONG
    italic = said.get("i.val", "0") not in _OFF
    return STYLED if italic or said.get("smallCaps.val", "0") not in _OFF else PLAIN
