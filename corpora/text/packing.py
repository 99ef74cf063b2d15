"""A work as compressed chunks, each of which can be read alone.

A chunk is one byte that gives its format, then a Zstandard frame of HEADER, the text, the rows
of the line table, and JSON for the rest. Offsets and line indexes stay those of the whole work,
so that joining chunks is mere concatenation.
"""

import hashlib
import json
import struct
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import zstandard

from acrostica.errors import Refusal
from corpora.text.numbering import Numbering, Stretch
from corpora.work import LINE, Document, Variant, Work

FORMAT = b"\x01"
HEADER = struct.Struct("<III")  # the text's offset in the work, its length, the table's length
CHUNK_BYTES = 1 << 16
# Stored by position, so a new field goes at the end.
DESCRIPTION = (
    "key", "title", "language", "author", "date", "licence", "urn",
    "editor", "translator", "edition_date",
)  # fmt: skip


class PackedChunk(NamedTuple):
    first_line: int
    stop_line: int
    data: bytes


class PackedWork(NamedTuple):
    description: dict[str, str]
    digest: str  # of everything in the work
    line_count: int
    size: int
    documents: Sequence[Document]
    chunks: list[PackedChunk]


def pack_works(works: Iterable[Work]) -> list[PackedWork]:
    return list(map(Packer().pack, works))


def pack_readings(readings: Iterable[Any]) -> list[PackedWork]:
    """For corpora.reading.map_sources, whose processes know nothing of Django."""
    return pack_works(work for reading in readings for work in reading.works)


class Packer:
    """Packs and unpacks. Making one costs more than packing a poem; one serves one thread."""

    def __init__(self) -> None:
        self._compress = zstandard.ZstdCompressor(level=1, write_checksum=True).compress
        self._decompress = zstandard.ZstdDecompressor().decompress

    def pack(self, work: Work) -> PackedWork:
        description = {name: getattr(work, name) for name in DESCRIPTION}
        digest, chunks = hashlib.sha256(), []
        for first, stop, payload in _payloads(work, list(description.values())):
            digest.update(payload)
            chunks.append(PackedChunk(first, stop, FORMAT + self._compress(payload)))
        return PackedWork(
            description, digest.hexdigest(), len(work), len(work.text), work.documents, chunks
        )

    def unpack(self, chunks: Sequence[bytes]) -> Work:
        """The work that consecutive chunks make.

        Given only some of them, its documents, variants and languages still count lines from
        the start of the whole work.
        """
        texts, tables, offsets = [], [], []
        work = Work("", "", b"", b"", ())
        documents: list[Document] = []
        citations: list[str] = []
        stretches: list[Stretch] = []
        variants: dict[int, list[Variant]] = {}
        languages: dict[int, str] = {}
        for chunk in chunks:
            if chunk[:1] != FORMAT:
                raise Refusal("This text was stored by a later release of Acrostica.")
            payload = self._decompress(memoryview(chunk)[1:])
            offset, text_size, table_size = HEADER.unpack_from(payload)
            view = memoryview(payload)[HEADER.size :]
            offsets.append(offset)
            texts.append(view[:text_size])
            tables.append(view[text_size : text_size + table_size])
            rest = json.loads(str(view[text_size + table_size :], "ascii"))
            for name, value in zip(DESCRIPTION, rest["description"], strict=False):
                setattr(work, name, value)
            work.has_rows = rest.get("has_rows", False)
            repeated = rest["carried"] if documents else 0
            documents += map(Document._make, rest["documents"][repeated:])
            citations += rest["citations"]
            stretches += (Stretch(*stretch) for stretch in rest.get("stretches", ()))
            for line, readings in rest["variants"]:
                variants[line] = [Variant(*reading) for reading in readings]
            for line, language in rest["languages"]:
                languages[line] = language
        work.text, work.table = b"".join(texts), b"".join(tables)
        if offsets[0]:
            rows = work.rows.copy()
            rows["start"] -= offsets[0]
            rows["end"] -= offsets[0]
            work.table = rows.tobytes()
        work.documents, work.citations = documents, citations or ()
        work.variants, work.languages = variants, languages
        if stretches:
            base = stretches[0].first_line
            moved = [one._replace(first_line=one.first_line - base) for one in stretches]
            work.citations = Numbering(work, stretches=moved)
        return work


def _payloads(work: Work, description: list[str]) -> Iterator[tuple[int, int, bytes]]:
    lines, offsets = [0], [0]
    if len(work.text) > CHUNK_BYTES:
        starts = work.rows["start"]
        cuts = np.unique(np.searchsorted(starts, np.arange(0, len(work.text), CHUNK_BYTES)))
        cuts = cuts[(cuts > 0) & (cuts < len(work))]
        lines += cuts.tolist()
        offsets += starts[cuts].tolist()
    lines.append(len(work))
    offsets.append(len(work.text))
    openings = [document.first_line for document in work.documents]
    variants, languages = _by_chunk(work.variants, lines), _by_chunk(work.languages, lines)
    for number in range(len(lines) - 1):
        first, stop = lines[number : number + 2]
        # A chunk that opens inside a document repeats that document.
        begun = bisect_left(openings, first)
        carried = int(openings[begun : begun + 1] != [first])
        ended = bisect_left(openings, stop) if stop < len(work) else len(openings)
        numbering = work.citations if isinstance(work.citations, Numbering) else None
        stretches = numbering.stretches(first, stop) if numbering else None
        rest = {
            "description": description,
            "documents": work.documents[begun - carried : ended],
            "carried": carried,
            "has_rows": work.has_rows,
            "citations": () if stretches else list(work.citations[first:stop]),
            "stretches": stretches or (),
            "variants": variants.get(number, ()),
            "languages": languages.get(number, ()),
        }
        text = work.text[offsets[number] : offsets[number + 1]]
        table = work.table[first * LINE.itemsize : stop * LINE.itemsize]
        header = HEADER.pack(offsets[number], len(text), len(table))
        yield first, stop, b"".join((header, text, table, json.dumps(rest).encode()))


def _by_chunk(by_line: Mapping[int, Any], cuts: list[int]) -> dict[int, list[tuple[int, Any]]]:
    chunks: dict[int, list[tuple[int, Any]]] = {}
    for line in sorted(by_line):
        chunks.setdefault(bisect_right(cuts, line) - 1, []).append((line, by_line[line]))
    return chunks
