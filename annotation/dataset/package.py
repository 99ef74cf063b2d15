"""Writing all the files of a release, in memory that does not grow with its rows."""

import hashlib
import heapq
import json
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from annotation.dataset.acrostid import Label, write_labels
from annotation.dataset.documents import About, Counts, write_data_package, write_documents
from annotation.dataset.schema import CHANGES, FINDINGS, VERDICTS, Row, filled
from annotation.dataset.standoff import write_standoff
from annotation.dataset.tables import read_jsonl, write_csv, write_parquet
from annotation.statistics.agreement import alpha_of_counts

ARCHIVE = "release.zip"
CHECKSUMS = "SHA256SUMS"
# The two files from which all others are made, and against which the next release is compared.
MASTERS = ("findings.jsonl", "verdicts.jsonl")

Labelled = tuple[Row, list[Row]]  # a finding and its verdicts


def write_release(
    folder: Path,
    about: About,
    labelled: Iterable[Labelled],
    imported: Mapping[str, list[Label]],
    previous: Path | None = None,
) -> Counts:
    """`labelled` comes in order of id. `previous` holds the MASTERS of the release before."""
    counts: Counts = {name: Counter() for name in ("label", "basis", "language", "split", "change")}
    units = _write_masters(folder, labelled, counts)
    for name, columns in zip(MASTERS, (FINDINGS, VERDICTS), strict=True):
        master = folder / name
        write_csv(master.with_suffix(".csv"), columns, read_jsonl(master))
        write_parquet(master.with_suffix(".parquet"), columns, read_jsonl(master))
    write_labels(folder, imported, read_jsonl(folder / MASTERS[0]))
    write_standoff(folder / "standoff.xml", about, _read(folder))
    changes = _changes(_read(previous) if previous else (), _read(folder), counts["change"])
    write_csv(folder / "changes.csv", CHANGES, changes)
    write_documents(folder, about, counts, _agreement(units), credited=bool(imported))

    digests = {path.name: digest(path) for path in sorted(folder.iterdir())}
    write_data_package(folder, about, digests)
    digests["datapackage.json"] = digest(folder / "datapackage.json")
    (folder / CHECKSUMS).write_bytes("".join(f"{d}  {n}\n" for n, d in digests.items()).encode())
    with zipfile.ZipFile(folder / ARCHIVE, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name in (*digests, CHECKSUMS):
            archive.write(folder / name, name)
    return counts


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _write_masters(folder: Path, labelled: Iterable[Labelled], counts: Counts) -> Counter:
    """Returns how many findings had each combination of judgements."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    units: Counter = Counter()
    with (folder / MASTERS[0]).open("wb") as findings, (folder / MASTERS[1]).open("wb") as judged:
        for finding, verdicts in labelled:
            findings.write(encode(filled(FINDINGS, finding)).encode() + b"\n")
            for verdict in verdicts:
                row = filled(VERDICTS, verdict | {"finding": finding["id"]})
                judged.write(encode(row).encode() + b"\n")
            for name in ("label", "basis", "language", "split"):
                counts[name][finding[name] or "unknown"] += 1
            units[tuple(sorted(verdict["judgement"] for verdict in verdicts))] += 1
    return units


def _read(folder: Path) -> Iterator[Labelled]:
    groups = groupby(read_jsonl(folder / MASTERS[1]), itemgetter("finding"))
    group = next(groups, None)
    for finding in read_jsonl(folder / MASTERS[0]):
        if group and group[0] == finding["id"]:
            yield finding, list(group[1])
            group = next(groups, None)
        else:
            yield finding, []


def _changes(old: Iterable[Labelled], new: Iterable[Labelled], tally: Counter) -> Iterator[Row]:
    def marked(labelled: Iterable[Labelled], change: str) -> Iterator[tuple[str, str, Row]]:
        return ((row["id"], change, row | {"verdicts": verdicts}) for row, verdicts in labelled)

    both = heapq.merge(marked(old, "removed"), marked(new, "added"), key=itemgetter(0))
    for key, group in groupby(both, itemgetter(0)):
        *earlier, (_, change, row) = group
        columns = [name for _, _, was in earlier for name in row if was.get(name) != row[name]]
        if columns or not earlier:
            change = "changed" if earlier else change
            tally[change] += 1
            yield {
                "id": key,
                "change": change,
                "reading": row["reading"],
                "columns": " ".join(columns),
            }


def _agreement(units: Counter) -> str:
    if not (found := alpha_of_counts(units)):
        return ""
    return (
        f"Krippendorff's alpha over the released verdicts is {found.value:.2f} (95% interval "
        f"{found.low:.2f} to {found.high:.2f}). It overstates agreement if disputed items "
        "were left undecided, as those are not released."
    )
