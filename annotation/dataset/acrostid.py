"""AcrostID's own format: a TSV file for each language, with type codes, letters and page."""

import re
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple, TextIO

from acrostica.errors import Refusal
from acrostica.sheets import read_sheet
from annotation.dataset.schema import Row

CREDIT = "AcrostID (Fedchin, Cooperman, Chaudhuri and Dexter, 2024), MIT licence"
ADDRESS = "https://github.com/acrostics/acrostic-identification-dataset"
DOI = "10.48550/arXiv.2408.04427"

# A digit n also is a code: the acrostic is in letter n of each line.
TYPES = {
    "m": "mentioned as an acrostic",
    "f": "formatted as one",
    "t": "found by a tool",
    "i": "in another language",
    "n": "an artefact of OCR",
    "w": "in the initials of words",
    "e": "at the ends of lines",
    "s": "split, or one of a group",
    "o": "on a page not yet transcribed",
}
_PATTERN_TYPES = {"line": "", "paragraph": "", "stanza": "", "word": "w", "telestich": "e"}


class Label(NamedTuple):
    types: str
    acrostic: str
    page: str


def clean_types(typed: str) -> str:
    """Codes as people type them, such as "M, f", as AcrostID writes them."""
    codes = "".join(dict.fromkeys(re.sub(r"[\s,;+/]", "", typed.lower())))
    if unknown := [code for code in codes if code not in TYPES and code not in "23456789"]:
        raise Refusal(
            f"{unknown[0]!r} is not a type code. Use {', '.join(TYPES)} or a digit from 2 to 9."
        )
    return codes


def read_labels(data: bytes) -> list[Label]:
    labels = []
    # The published files have spaces at the ends of some cells, and must come back unchanged.
    for number, row in read_sheet(data, ["type", "acrostic", "page"], strip=False):
        if not all(cell.strip() for cell in row.values()):
            raise Refusal(f"Row {number} needs a type, an acrostic and a page.")
        try:
            labels.append(Label(clean_types(row["type"]), row["acrostic"], row["page"]))
        except Refusal as refusal:
            raise Refusal(f"Row {number}: {refusal}") from refusal
    if not labels:
        raise Refusal("The file has no rows under its header.")
    return labels


def label_for(row: Row) -> Label | None:
    """The team's own finding in AcrostID's terms, unless it is no acrostic or they have none."""
    place = _PATTERN_TYPES.get(row["pattern"])
    if row["pattern"] == "mesostich":
        # The scorer knows only these digits, and would take any other row for line initials.
        place = next(iter(re.findall(r"\b[23468]\b", row["detail"] or "")), None)
    if row["label"] != "intentional" or row["credit"] or place is None or not row["letters"]:
        return None
    # "s" would join the row to the one after it, which here is unrelated.
    types = (row["types"] or "").replace("s", "")
    types = ("" if set(types) & set("mft") else "t") + types + place
    return Label(clean_types(types), row["letters"].lower(), row["document"])


def write_labels(folder: Path, imported: Mapping[str, list[Label]], rows: Iterable[Row]) -> None:
    """The imported rows as they came, then the team's. Like the originals, no final newline."""
    with ExitStack() as stack:
        files: dict[str, TextIO] = {}

        def add(language: str, label: Label) -> None:
            language = language if re.fullmatch("[a-z]{2,3}", language) else "und"
            if language not in files:
                path = folder / f"acrostid-{language}.tsv"
                files[language] = stack.enter_context(path.open("w", encoding="utf-8", newline=""))
                files[language].write("type\tacrostic\tpage")
            files[language].write("\n" + "\t".join(re.sub(r"[\t\r\n]", " ", c) for c in label))

        for language, labels in imported.items():
            for label in labels:
                add(language, label)
        for row in rows:
            if new := label_for(row):
                add(row["language"] or "", new)
