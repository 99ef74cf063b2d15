"""One table of a release in each of its formats. Each is written a few rows at a time."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from acrostica.sheets import csv_chunks
from annotation.dataset.schema import Column, Row

ROW_GROUP = 5000


def read_jsonl(path: Path) -> Iterator[Row]:
    with path.open("rb") as lines:
        yield from map(json.loads, lines)


def write_csv(path: Path, columns: list[Column], rows: Iterable[Row]) -> None:
    with path.open("wb") as file:
        file.writelines(csv_chunks([column.name for column in columns], rows))


def write_parquet(path: Path, columns: list[Column], rows: Iterator[Row]) -> None:
    from arro3 import io
    from arro3.core import Array, DataType, Field, RecordBatch, RecordBatchReader, Schema

    types = {"string": DataType.utf8(), "integer": DataType.int64(), "number": DataType.float64()}
    schema = Schema([Field(column.name, types[column.type]) for column in columns])

    def batches() -> Iterator[RecordBatch]:
        while group := list(islice(rows, ROW_GROUP)):
            arrays = [Array([row[c.name] for row in group], types[c.type]) for c in columns]
            yield RecordBatch.from_arrays(arrays, schema=schema)

    reader = RecordBatchReader.from_batches(schema, batches())
    io.write_parquet(reader, path, compression="snappy", max_row_group_size=ROW_GROUP)
