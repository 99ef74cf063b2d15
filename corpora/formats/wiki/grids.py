"""Wiki tables, whose cells are read in order."""

import re

from corpora.formats.wiki import codes as c
from corpora.formats.wiki.codes import code

_ROW = re.compile(rb"^[ \t\1:]*+(\{\||\|\}|\|-|\|\+|\||!)(.*)", re.M)
_CELLS = re.compile(rb"\|\||!!")
_CELL = code(c.CELL)


def flatten(text: bytes, continued: bool) -> bytes:
    """`continued`: the table may have been opened on an earlier page."""
    depth = int(continued and b"|-" in text)

    def replace(row: re.Match[bytes]) -> bytes:
        nonlocal depth
        mark, rest = row.groups()
        if mark == b"{|":
            depth += 1
            return code(c.BLOCK)
        if not depth:
            return row[0]
        if mark == b"|}":
            depth -= 1
            return code(c.BLOCK) + rest
        if mark == b"|-":
            return _CELL
        # What stands before a cell's single bar is its style.
        return b"".join(_CELL + cell.split(b"|", 1)[-1] for cell in _CELLS.split(rest))

    return _ROW.sub(replace, text) if depth or b"{|" in text else text
