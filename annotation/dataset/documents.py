"""What a release says about itself: its datasheet, citation file and data package."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from string import Template
from typing import Any

from annotation.dataset import acrostid
from annotation.dataset.schema import CHANGES, TABLES, Column

LICENCES = {
    "CC-BY-4.0": "https://creativecommons.org/licenses/by/4.0/",
    "CC-BY-SA-4.0": "https://creativecommons.org/licenses/by-sa/4.0/",
    "CC0-1.0": "https://creativecommons.org/publicdomain/zero/1.0/",
    "MIT": "https://opensource.org/license/mit",
}
MEDIA_TYPES = {
    ".cff": "text/plain",
    ".csv": "text/csv",
    ".json": "application/json",
    ".jsonl": "application/jsonl",
    ".md": "text/markdown",
    ".parquet": "application/vnd.apache.parquet",
    ".tsv": "text/tab-separated-values",
    ".txt": "text/plain",
    ".xml": "application/tei+xml",
    ".zip": "application/zip",
    "": "text/plain",
}
_TABLES = {f"{name}.csv": columns for name, columns in (TABLES | {"changes": CHANGES}).items()}
_TEXTS = Path(__file__).parent / "texts"

# For each of label, basis, language, split and change: how many rows have each value.
Counts = dict[str, Counter[str]]


@dataclass(frozen=True)
class About:
    team: str
    number: int
    date: date
    licence: str  # of the labels: one of LICENCES
    notes: str = ""
    leaking: Sequence[str] = ()  # ids; see annotation.splits

    @property
    def title(self) -> str:
        return f"Acrostics labelled by {self.team}, release {self.number}"


def write_documents(
    folder: Path, about: About, counts: Counts, agreement: str, *, credited: bool
) -> None:
    """`credited`: the release holds rows from AcrostID."""
    listed = {
        name: ", ".join(f"{value} {n:,}" for value, n in tally.most_common()) or "none"
        for name, tally in counts.items()
    }
    sheet = Template((_TEXTS / "datasheet.md").read_text("utf-8")).substitute(
        listed,
        title=_markdown(about.title),
        date=about.date,
        notes=_markdown(about.notes),
        rows=f"{counts['label'].total():,}",
        agreement=agreement,
        leaking=(
            "These rows keep the split in which they were first released, although a copy lies in "
            f"another. Leave them out of an evaluation: {', '.join(about.leaking)}."
        )
        * bool(about.leaking),
        licence=about.licence,
        credit=f"Imported labels are from {acrostid.CREDIT}: <{acrostid.ADDRESS}>. "
        "Please cite its authors too. Its licence is in ACROSTID-LICENSE.txt." * credited,
        **{table: _describe(columns) for table, columns in TABLES.items()},
    )
    (folder / "DATASHEET.md").write_bytes(re.sub(r"\n{3,}", "\n\n", sheet).encode())
    (folder / "CITATION.cff").write_bytes(_citation(about, credited).encode())
    if credited:
        (folder / "ACROSTID-LICENSE.txt").write_bytes((_TEXTS / "acrostid.txt").read_bytes())


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>#|])", r"\\\1", text)


def _describe(columns: list[Column]) -> str:
    return "\n".join(f"| `{column.name}` | {column.description} |" for column in columns)


def _citation(about: About, credited: bool) -> str:
    import yaml

    citation: dict[str, Any] = {
        "cff-version": "1.2.0",
        "message": "If you use this dataset, please cite it as below.",
        "type": "dataset",
        "title": about.title,
        "authors": [{"name": about.team}],
        "version": str(about.number),
        "date-released": about.date.isoformat(),
        "license": about.licence,
    }
    if credited:
        names = [("Fedchin", "A."), ("Cooperman", "I."), ("Chaudhuri", "P."), ("Dexter", "J. P.")]
        source = {
            "type": "data",
            "title": "Acrostic Identification Dataset (AcrostID)",
            "authors": [{"family-names": family, "given-names": given} for family, given in names],
            "year": 2024,
            "doi": acrostid.DOI,
            "url": acrostid.ADDRESS,
        }
        citation["references"] = [source]
    return yaml.safe_dump(citation, allow_unicode=True, sort_keys=False)


def write_data_package(folder: Path, about: About, digests: dict[str, str]) -> None:
    """Of the CSV tables. Valid under both versions of the standard, which have different keys."""
    package = {
        "profile": "tabular-data-package",
        "name": f"acrostics-release-{about.number}",
        "title": about.title,
        "description": about.notes or about.title,
        "version": f"{about.number}.0.0",
        "licenses": [{"name": about.licence, "path": LICENCES[about.licence]}],
        "contributors": [{"title": about.team}],
        "resources": [_resource(folder / name, digests[name]) for name in _TABLES],
    }
    text = json.dumps(package, ensure_ascii=False, indent=1)
    (folder / "datapackage.json").write_bytes(text.encode() + b"\n")


def _resource(path: Path, digest: str) -> dict[str, Any]:
    columns = _TABLES[path.name]
    schema: dict[str, Any] = {"fields": [column._asdict() for column in columns]}
    if columns[0].name == "finding":
        findings = {"resource": "findings", "fields": ["id"]}
        schema["foreignKeys"] = [{"fields": ["finding"], "reference": findings}]
    else:
        schema["primaryKey"] = ["id"]
    # Stated, because readers that guess are misled by verse, which is full of punctuation.
    dialect = {"delimiter": ",", "quoteChar": '"', "doubleQuote": True, "skipInitialSpace": False}
    return {
        "name": path.stem,
        "profile": "tabular-data-resource",
        "type": "table",
        "path": path.name,
        "format": "csv",
        "mediatype": MEDIA_TYPES[path.suffix],
        "encoding": "utf-8",
        "bytes": path.stat().st_size,
        "hash": f"sha256:{digest}",
        "dialect": dialect,
        "schema": schema,
    }
