"""Labelled acrostics: a TSV file of AcrostID's, or the same table in a release."""

import re
import unicodedata
import zipfile
from pathlib import Path
from typing import NamedTuple

from acrostica.errors import Refusal
from acrostica.sheets import MAX_BYTES, read_sheet

_NAMED = re.compile(r"(?:acrostid-)?([a-z]{2,3})\.tsv")
_PUNCTUATION = str.maketrans("‘’“”–—", "''\"\"--")


class Label(NamedTuple):
    types: str
    acrostic: str
    page: str


def read_labels(path: Path, language: str = "") -> tuple[str, list[Label]]:
    """The language and the labels of a file, or of a release's folder or zip archive."""
    try:
        if path.is_dir():
            language, data = _choose(path, language)
        elif path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                language, data = _choose(zipfile.Path(archive), language)
        else:
            named = _NAMED.fullmatch(path.name.lower())
            language, data = language or (named[1] if named else ""), _head(path)
        rows = read_sheet(data, ["type", "acrostic", "page"], strip=False)
    except OSError as error:
        raise Refusal(f"{path}: {error.strerror}.") from error
    except (zipfile.BadZipFile, Refusal) as error:
        raise Refusal(f"{path}: {error}") from error
    if not language:
        raise Refusal(f"The name {path.name} does not tell the language: give --language.")
    if blank := [number for number, row in rows if not all(map(str.strip, row.values()))]:
        raise Refusal(f"{path}: Row {blank[0]} needs a type, an acrostic and a page.")
    labels = [
        Label(as_typed(r["type"]).lower(), as_typed(r["acrostic"]), r["page"]) for _, r in rows
    ]
    for (number, _), label in zip(rows, labels, strict=True):
        if unknown := re.search(r"[^\W\dmftinweso]", label.types):
            raise Refusal(f"{path}: Row {number}: {unknown[0]!r} is not one of AcrostID's types.")
    return language, labels


def as_typed(text: str) -> str:
    """Without what a word processor does to spaces, quotes and dashes."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PUNCTUATION).split())


def _choose(folder: Path | zipfile.Path, language: str) -> tuple[str, bytes]:
    files = {named[1]: file for file in folder.iterdir() if (named := _NAMED.fullmatch(file.name))}
    if not files:
        raise Refusal("There is no file of labels in it, such as acrostid-en.tsv or en.tsv.")
    if len(files) == 1:
        language = language or next(iter(files))
    if language not in files:
        raise Refusal(f"It has labels for {', '.join(sorted(files))}: choose one with --language.")
    return language, _head(files[language])


def _head(file: Path | zipfile.Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(MAX_BYTES + 1)
