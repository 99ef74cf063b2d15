"""Tables as people save them from a spreadsheet, and as they open them in one."""

import csv
import io
import json
import re
import unicodedata
import zipfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Any

from acrostica.errors import Refusal

MAX_BYTES = 20_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_ROWS = 200_000
MAX_COLUMNS = 100
HEADER_WITHIN = 30  # rows: titles and notes may stand above the header
CHUNK_ROWS = 500

_FORMULA = re.compile(r"""['"]*[=+\-@\t\r]""")
# Bytes that could not be decoded, or what an encoding writes for the letters that it lacks.
_UNDECODED = re.compile(r"[\udc80-\udcff]|\?\?|[^\W\d]\?[^\W\d]")
_GROUPED = re.compile(r"[1-9]\d{0,2}([ ,.'’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,2})?")

Row = tuple[int, dict[str, str]]


class _Unreadable(Refusal):
    pass


def read_sheet(
    data: bytes, required: Sequence[str], optional: Sequence[str] = (), *, strip: bool = True
) -> list[Row]:
    """The rows of a CSV, TSV or .xlsx file under its header, each with its number in the file.

    Columns are found by name, in any order and case. An absent optional column reads as empty.
    """
    if len(data) > MAX_BYTES:
        raise Refusal(f"The sheet is larger than {MAX_BYTES // 1_000_000} MB.")
    names = {column_key(name): name for name in (*required, *optional)}
    try:
        text, doubtful = data.decode(json.detect_encoding(data)), False
    except UnicodeDecodeError:
        text, doubtful = data.decode("ascii", "surrogateescape"), not _is_workbook(data)
    needed = set(map(column_key, required))
    readings = _workbook(data) if _is_workbook(data) else delimited(text)
    cells, rows = under_header(readings, lambda cells: needed <= set(map(column_key, cells)))
    if not cells:
        raise Refusal(
            f"The file has no header row that names the columns {', '.join(required)}. "
            "It should be a CSV, TSV or .xlsx file."
        )
    header = [names.get(column_key(cell), "") for cell in cells]
    body = list(_body(rows, header, list(names.values()), strip))
    if doubtful:
        _check_decoded(body)
    return body


def under_header(
    readings: Iterable[Iterator[list[str]]], is_header: Callable[[list[str]], bool]
) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """The header of the first reading that has one, and the rows below it with their numbers."""
    for table in readings:
        rows = enumerate(table, 1)
        with suppress(_Unreadable):  # by this separator
            for _, cells in islice(rows, HEADER_WITHIN):
                if is_header(cells):
                    return cells, _no_wider(rows, len(cells))
    return [], iter(())


def _no_wider(rows: Iterator[tuple[int, list[str]]], width: int) -> Iterator[tuple[int, list[str]]]:
    for number, cells in rows:
        if any(cell.strip() for cell in cells[width:]):
            raise Refusal(
                f"Row {number} has more cells than the header. "
                "Put quotation marks around text that holds the separator."
            )
        yield number, cells


def _check_decoded(rows: list[Row]) -> None:
    """No guess at an encoding is safe on a word or two, and a wrong one would be published."""
    for number, row in rows:
        if column := next((name for name, cell in row.items() if _UNDECODED.search(cell)), None):
            raise Refusal(
                f"Row {number}: the letters in its {column} column cannot be read for certain, "
                "because the file is not in Unicode. Save it as .xlsx or as “CSV UTF-8”; in "
                "LibreOffice, choose the character set “Unicode (UTF-8)”."
            )


def tables(data: bytes) -> Iterator[Iterator[list[str]]]:
    """Each way to read a list of words as rows of cells: a workbook's sheets, or each separator."""
    import chardet

    if _is_workbook(data):
        return _workbook(data)
    encoding = chardet.detect(data, max_bytes=MAX_BYTES)["encoding"] or "utf-8"
    return delimited(data.decode(encoding, "replace"))


def _is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\3\4")


def read_number(typed: str) -> float | None:
    """As spreadsheets write them: 12, 12.0, 12,50, 1.2E+01, or with thousands set apart."""
    typed = unicodedata.normalize("NFKC", typed).strip()
    if grouped := _GROUPED.fullmatch(typed):
        typed = typed.replace(grouped[1], "")
    return float(typed.replace(",", ".")) if _NUMBER.fullmatch(typed) else None


@lru_cache(1024)
def column_key(name: str) -> str:
    """By which a column is found, whatever its case and punctuation."""
    return re.sub(r"[\W_]+", "", name).casefold()


def _body(
    rows: Iterator[tuple[int, list[str]]], header: list[str], names: list[str], strip: bool
) -> Iterator[Row]:
    if twice := [name for name in names if header.count(name) > 1]:
        raise Refusal(f"The sheet has two columns named {twice[0]}.")
    for number, cells in rows:
        if number > MAX_ROWS and any(cells):
            raise Refusal(f"The sheet has more than {MAX_ROWS:,} rows.")
        row = dict.fromkeys(names, "")
        for name, cell in zip(header, cells, strict=False):
            if name:
                cell = unicodedata.normalize("NFC", cell.replace("\0", ""))
                cell = cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
                row[name] = cell.replace("\xa0", " ").strip() if strip else cell
        filled = {name: column_key(cell) for name, cell in row.items() if cell.strip()}
        repeats_header = len(filled) > 1 and all(column_key(n) == c for n, c in filled.items())
        if filled and not repeats_header:
            yield number, row


def delimited(text: str, *, strict: bool = False) -> Iterator[Iterator[list[str]]]:
    """Its rows by each separator. If `strict`, quotation marks out of place are refused."""
    try:
        deque(_split(text, delimiter="\t", strict=True), maxlen=0)
        yield _split(text, delimiter="\t")
    except Refusal:  # spreadsheets quote their TSV; programs write a quotation mark as it is
        yield _split(text, delimiter="\t", quoting=csv.QUOTE_NONE)
    for separator in ",;|":
        yield _split(text, delimiter=separator, skipinitialspace=True, strict=strict)


def _split(text: str, **dialect: Any) -> Iterator[list[str]]:
    rows = csv.reader(io.StringIO(text, newline=None), **dialect)
    try:
        yield from rows
    except csv.Error as error:
        raise _Unreadable(f"Line {rows.line_num} of the table cannot be read: {error}.") from error


def _workbook(data: bytes) -> Iterator[Iterator[list[str]]]:
    import openpyxl

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > MAX_UNPACKED_BYTES:
            raise ValueError("it unpacks to too much")
        sheets = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
    except Exception as error:  # openpyxl lets through whatever zipfile and its XML parser raise
        raise Refusal("The workbook cannot be read. Save it as .xlsx or CSV.") from error
    for sheet in sheets:
        sheet.reset_dimensions()  # the stated size is often wrong
        yield _cells(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True))


def _cells(rows: Iterator[Sequence[Any]]) -> Iterator[list[str]]:
    try:
        for row in islice(rows, 2**20):
            # Excel writes the carriage return of pasted text as an escape.
            yield ["" if value is None else str(value).replace("_x000D_", "") for value in row]
    except Exception as error:
        raise Refusal("The workbook is damaged. Save it again as .xlsx or CSV.") from error


def as_text(value: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def csv_chunks(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> Iterator[bytes]:
    """UTF-8 CSV, a few rows at a time. Its byte-order mark tells Excel the encoding."""
    buffer = io.StringIO()
    buffer.write("\ufeff")
    writer = csv.writer(buffer)
    writer.writerow(columns)
    rows = iter(rows)
    while True:
        writer.writerows([as_text(row[c]) for c in columns] for row in islice(rows, CHUNK_ROWS))
        if not buffer.tell():
            return
        yield buffer.getvalue().encode()
        buffer.seek(0)
        buffer.truncate()


def jsonl_chunks(rows: Iterable[Mapping[str, Any]]) -> Iterator[bytes]:
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    rows = iter(rows)
    while lines := [encode(row) + "\n" for row in islice(rows, CHUNK_ROWS)]:
        yield "".join(lines).encode()
