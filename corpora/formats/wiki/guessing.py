"""What to keep of a template that no table knows."""

import re

from corpora.formats.wiki import codes as c
from corpora.formats.wiki.codes import code
from corpora.formats.wiki.tags import NOTHING

_STRUCTURE = re.compile(b"[%s]" % code(c.VERSE, c.LINE, c.INCLUSION))
_OPTION = re.compile(
    r"""[\W\d_]*+ | [-+]?[\d.,]++\s?[a-z%]{0,4}+ | \#[0-9a-fA-F]{3,8} | https?://\S++
    | [a-z-]++\s?:\s?[^\s;]*+(?:;.*+)? | .*\.(?i:jpe?g|png|svg|gif|tiff?|djvu|pdf|ogg)(?:/\d++)?
    | (?i:left|right|cent(?:er|re)|justify|top|bottom|middle|none|auto|yes|true|false)""",
    re.X,
)
_WORD = re.compile(r"[a-z][a-z0-9_-]*+")
_TEXT_NAMES = {name.encode() for name in ("text", "texte", "testo", "текст", "content", "quote")}
_DOUBTFUL = code(c.DOUBTFUL)
_OPENS_LINE = re.compile(
    rb"((?:^|[%s])[\1 :*#']*+)\x1e[^\x1e\n]*+\x1e(?![,;]? ?[a-z])"
    % code(c.LINE, c.BLOCK, c.CELL, c.VERSE, c.CENTRE),
    re.M,
)


def guess_text(arguments: dict[bytes, bytes]) -> bytes:
    """Every argument that has lines; failing that, the longest that is not an option."""
    passages, phrases = [], []
    for name, value in arguments.items():
        textual = name.isdigit() or name.lower() in _TEXT_NAMES
        newlines = value.strip().count(b"\n")
        if textual and (newlines or _STRUCTURE.search(value)) or c.VERSE in value:
            passages.append(value)
        elif newlines >= 2 and b"\n*" not in value and len(value) < 80 * newlines:
            passages.append(value)
        elif textual and not _OPTION.fullmatch(c.plain(value)):
            phrases.append(value)
    if passages:
        return code(c.BLOCK).join([b"", *passages, b""])
    if not phrases:
        return NOTHING
    words = [phrase for phrase in phrases if not _WORD.fullmatch(c.plain(phrase))]
    longest = max(reversed(words or phrases), key=len)
    return NOTHING + longest if words else _DOUBTFUL + longest.strip() + _DOUBTFUL


def settle_doubts(text: bytes) -> bytes:
    """A lone lower-case word is an option where it would open a line that starts without it."""
    if _DOUBTFUL not in text:
        return text
    return _OPENS_LINE.sub(rb"\1" + NOTHING, text).replace(_DOUBTFUL, NOTHING)
