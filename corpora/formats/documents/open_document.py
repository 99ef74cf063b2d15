"""The paragraphs of an OpenDocument text, with its tracked changes accepted."""

import re
from functools import lru_cache
from typing import NamedTuple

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
from corpora.formats.documents.package import local_name
from corpora.formats.documents.styles import ALIGNED, Properties, Styles
from corpora.formats.tei.parsing import Element
from corpora.layout.draft import Draft
from corpora.layout.hints import Style

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_STYLE_NAME = f"{_TEXT}style-name"
_POINTS = {"cm": 28.35, "mm": 2.835, "in": 72, "pt": 1, "pc": 12}
_LENGTH = re.compile(r"(\d+(?:\.\d+)?)(cm|mm|in|pt|pc)")
_HEADING = re.compile("Title|Subtitle|Heading")
_LEFT_OUT = {
    **dict.fromkeys(("note", "annotation", "ruby-text"), omissions.NOTES),
    **dict.fromkeys(("table-of-content", "alphabetical-index", "bibliography"), omissions.LISTS),
    **dict.fromkeys(("title", "desc", "image"), omissions.FIGURES),
    "tracked-changes": omissions.READINGS,
    "number": omissions.NUMBERS,
}


def _points(said: Properties, name: str) -> float:
    length = name in said and _LENGTH.fullmatch(said[name])
    return round(float(length[1]) * _POINTS[length[2]]) if length else 0


class _Setting(NamedTuple):
    """What its styles do to a paragraph or a run."""

    style: str
    is_heading: bool
    looks: int
    indent: int
    above: float
    below: float
    contextual: bool  # no space between paragraphs of the same style
    kind: int  # of type
    size: float
    raised: bool
    hidden: bool

    @classmethod
    def of(cls, said: Properties) -> "_Setting":
        return cls(
            said.get("style", ""),
            bool(_HEADING.match(said.get("style", ""))),
            ALIGNED.get(said.get("text-align", ""), 0),
            int(_points(said, "margin-left") / 6),
            _points(said, "margin-top"),
            _points(said, "margin-bottom"),
            said.get("contextual-spacing") == "true",
            _type_of(said),
            _points(said, "font-size") or 12,
            said.get("text-position", "0")[:1] not in "0-",
            said.get("display") == "none",
        )


class Reader:
    def __init__(self, sheets: list[Element], draft: Draft) -> None:
        self.draft, self.styles, self.above = draft, Styles(), _Setting.of({})
        self.setting = lru_cache(4096)(self._setting)
        for sheet in sheets:
            for style in sheet.iter(f"{_STYLE}style"):
                name = style.get(f"{_STYLE}name", "")
                own = {k.rpartition("}")[2]: v for group in style for k, v in group.items()}
                if not re.fullmatch(r"P\d+", name):  # automatic styles only add to a named one
                    own["style"] = name
                self.styles.define(name, style.get(f"{_STYLE}parent-style-name", ""), own)
            for page in sheet.iter(f"{_STYLE}master-page"):
                draft.leave_out(omissions.NUMBERS, "".join(page.itertext()))

    def _setting(self, names: tuple[str, ...]) -> _Setting:
        """Of a paragraph's style, and those of the spans within it."""
        return _Setting.of({k: v for name in names for k, v in self.styles[name].items()})

    def blocks(self, parent: Element) -> list[Block]:
        blocks: list[Block] = []
        for child in parent:
            if (name := local_name(child.tag)) in ("p", "h"):
                self._paragraph(child, name == "h", blocks)
            elif name == "table":
                rows = child.xpath("*[local-name()='table-row'] | */*[local-name()='table-row']")
                blocks += table([[self.blocks(cell) for cell in row] for row in rows])
            elif name in _LEFT_OUT:
                self.draft.leave_out(_LEFT_OUT[name], "".join(child.itertext()))
            else:
                blocks += self.blocks(child)
        return blocks

    def _paragraph(self, paragraph: Element, is_heading: bool, blocks: list[Block]) -> None:
        """Add it, and then its text boxes."""
        names = (paragraph.get(_STYLE_NAME, ""),)
        setting, above = self.setting(names), self.above
        style = Style.HEADING if is_heading or setting.is_heading else Style.UNWRAPPED
        block = Block([[]], style, setting.looks, setting.indent)
        if not setting.contextual or setting.style != above.style:
            block.space = max(setting.above, above.below)
        self.above = setting
        blocks.append(block)
        self._inline(paragraph, names, block, blocks)

    def _inline(
        self, parent: Element, names: tuple[str, ...], block: Block, boxes: list[Block]
    ) -> None:
        setting = self.setting(names)
        if text := parent.text:
            self._add(text, setting, block)
        for child in parent:
            if (name := local_name(child.tag)) == "line-break":
                block.rows.append([])
            elif name in ("s", "tab"):
                count = child.get(f"{_TEXT}c", "1")
                spaces = " " * min(int(count) if count.isdecimal() else 1, 80)
                block.rows[-1].append(("\t" if name == "tab" else spaces, PLAIN))
            elif name in _LEFT_OUT:
                self.draft.leave_out(_LEFT_OUT[name], "".join(child.itertext()))
            elif name in ("frame", "custom-shape"):
                boxes += self.blocks(child)
            else:
                self._inline(child, (*names, child.get(_STYLE_NAME, "")), block, boxes)
            if text := child.tail:
                self._add(text, setting, block)

    def _add(self, text: str, setting: _Setting, block: Block) -> None:
        if setting.hidden or (setting.raised and NOTE_MARK.fullmatch(text)):
            self.draft.leave_out(omissions.NOTES, text)
        else:
            block.rows[-1].append((collapsed(text), setting.kind))
            block.size = setting.size


def _type_of(said: Properties) -> int:
    if said.get("font-weight") in ("bold", "700") or said.get("color", "#000000") != "#000000":
        return STRONG
    italic = said.get("font-style") == "italic"
    return STYLED if italic or said.get("font-variant") == "small-caps" else PLAIN
