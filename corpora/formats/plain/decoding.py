"""Turns the bytes of a text file into text."""

from acrostica.errors import Refusal
from corpora.source import NotText

_LINE_ENDS = ("\r\r\n", "\r\n", "\r", "\v", "\x85", "\u2028", "\u2029")


def decode(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True)
    if not found["encoding"]:
        what = "a PDF" if found["mime_type"] == "application/pdf" else "a binary file"
        raise NotText(f"This is {what}, not a text.")
    try:
        return data.decode(found["encoding"])
    except UnicodeDecodeError as error:
        raise Refusal(
            f"It seems to be in {found['encoding']}, but byte {error.start:,} is not."
        ) from error


def with_newlines(text: str) -> str:
    """The text with LF for every kind of line end, and without NUL, which Postgres refuses."""
    for end in _LINE_ENDS:
        text = text.replace(end, "\n")
    return text.replace("\0", "")
