"""Links in wikitext, and the titles that they name."""

import re
from collections.abc import Iterator, Sequence

from corpora.formats.wiki.site import Site
from corpora.formats.wiki.tags import NOTHING

_LINK = re.compile(rb"\[\[((?:[^\[\]]++|\[(?!\[)|\](?!\]))*+)\]\]")
_TARGET = re.compile(r"\[\[([^][|#{}\n]++)|\{\{[:\s]*+(/[^][|#{}\n]++)|\{\{:([^][|#{}\n]++)")
_EXTERNAL = re.compile(rb"\[(?:https?:|ftp:|mailto:)?//[^\s\[\]]*+ ?([^\[\]\n]*+)\]")
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")
_CAPTION_LETTER = re.compile(r"""(?:alt\s*=\s*)?(["'“‘«]?[^\W\d_]['’]?)""")
_NAMED_INITIAL = re.compile(
    r"(?i:initial|lettrine|capolettera|буквица|drop[ _-]?cap).*?[ _-]([^\W\d_])(?:[ _-]+\d+)?\.\w+$"
)


def replace_links(text: bytes, site: Site) -> bytes:
    def label(link: re.Match[bytes]) -> bytes:
        target, pipe, shown = link[1].partition(b"|")
        if b"{{" in target and b"}}" not in target:
            target, pipe, shown = link[1].rpartition(b"|")
        if b":" in target:
            prefix = target.partition(b":")[0].decode().strip().lower()
            if prefix in site.file_prefixes:
                return pictured_initial(link[1].decode().partition(":")[2].split("|"))
            if prefix in site.category_prefixes or (not pipe and _LANGUAGE.fullmatch(prefix)):
                return NOTHING
            if prefix in ("w", "wikt", "wikipedia", "wiktionary"):
                target = target.partition(b":")[2]
        return NOTHING + (shown or target.strip().lstrip(b":.").strip(b"/"))

    for _ in range(3):  # a caption may hold links
        if b"[[" not in text:
            break
        text = _LINK.sub(label, text)
    return _EXTERNAL.sub(NOTHING + rb"\1", text) if b"//" in text else text


def pictured_initial(options: Sequence[str]) -> bytes:
    """An image is no text, unless its caption or the name of its file says that it is a letter."""
    options = [option.strip()[:300] for option in options]
    if not {"thumb", "thumbnail", "frame"} & set(options):
        for letter in (
            *map(_CAPTION_LETTER.fullmatch, options),
            *map(_NAMED_INITIAL.search, options),
        ):
            if letter and letter[1].isupper():
                return letter[1].encode()
    return NOTHING


def normal(title: str) -> str:
    title = " ".join(title.replace("_", " ").replace("\u200e", "").split())
    return title[:1].upper() + title[1:]


def absolute(target: str, page: str) -> str:
    """The title that `target`, which may be relative, names on `page`."""
    target = target.strip().lstrip(":")[:500]
    if target.startswith("/"):
        target = page + target
    elif target.startswith("../"):
        while target.startswith("../"):
            page, target = page.rpartition("/")[0], target[3:]
        target = f"{page}/{target}"
    return normal(target.rstrip("/"))


def linked_titles(text: str, page: str) -> Iterator[str]:
    """The pages that `text` links to or shows whole, in its order."""
    return (absolute("".join(groups), page) for groups in _TARGET.findall(text))
