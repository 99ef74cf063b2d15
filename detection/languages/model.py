"""A language model as it is kept on disk: tables of frequencies, in compressed JSON."""

import json
import lzma
import math
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from importlib.util import find_spec
from pathlib import Path
from uuid import uuid4

from acrostica.errors import Refusal
from acrostica.home import data_folder

FORMAT = 1
SHIPPED = Path(__file__).with_name("models")
CODE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{1,16})?")
_IN_WORDFREQ = {"no": "nb", "nn": "nb", "bs": "sh", "hr": "sh", "sr": "sh", "tl": "fil"}

Shares = dict[str, float]


@dataclass
class Model:
    """Each table gives the share of each of its entries. Only `words` must have any."""

    words: Shares  # in the paper's model, SentencePiece's pieces
    names: Shares = field(default_factory=dict)
    openers: Shares = field(default_factory=dict)  # the first words of lines
    closers: Shares = field(default_factory=dict)  # the last letters of lines
    pairs: Shares = field(default_factory=dict)  # two words in a row, with a space between
    enders: Shares = field(default_factory=dict)  # the last words of sentences and clauses

    def save(self, path: Path) -> None:
        tables = {table.name: _banded(getattr(self, table.name)) for table in fields(self)}
        content = json.dumps({"format": FORMAT, **tables}, ensure_ascii=False, separators=",:")  # type: ignore[arg-type]
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{uuid4().hex}.part")  # workers may make it at once
        draft.write_bytes(lzma.compress(content.encode()))
        draft.replace(path)

    @classmethod
    def load(cls, path: Path) -> "Model":
        try:
            tables = json.loads(lzma.decompress(path.read_bytes()))
        except (lzma.LZMAError, ValueError) as error:
            raise Refusal(f"The model {path} is damaged; train it again.") from error
        if tables.pop("format") != FORMAT:
            raise Refusal(f"The model {path} was made by a later version of Acrostica.")
        return cls(**{name: _unbanded(bands) for name, bands in tables.items()})


def trained_path(code: str, method: str) -> Path:
    if not CODE.fullmatch(code):
        raise Refusal(f"{code!r} is not a language code, such as en, la or grc.")
    return data_folder() / "models" / f"{code}.{method}.json.xz"


def find(code: str, method: str) -> Path | None:
    """The user's own model if there is one, else the shipped one."""
    own = trained_path(code, method)
    return next((path for path in (own, SHIPPED / own.name) if path.exists()), None)


def wordfreq_file(code: str) -> Path | None:
    """Found without importing wordfreq, which is slow to load."""
    spec = find_spec("wordfreq")
    assert spec and spec.origin
    folder, code = Path(spec.origin).with_name("data"), _IN_WORDFREQ.get(code, code)
    files = (folder / f"{size}_{code}.msgpack.gz" for size in ("large", "small"))
    return next(filter(Path.exists, files), None)


def shares(counts: Mapping[str, float], most: int | None = None) -> Shares:
    total = sum(counts.values())
    kept = sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))[:most]
    return {entry: count / total for entry, count in kept if count > 0}


def _banded(table: Shares) -> dict[int, list[str]]:
    """Group entries by tenths of a natural logarithm, sorted, which compresses well."""
    bands = defaultdict(list)
    for entry in sorted(table):
        bands[round(-10 * math.log(table[entry]))].append(entry)
    return dict(sorted(bands.items()))


def _unbanded(bands: dict[str, list[str]]) -> Shares:
    table: Shares = {}
    for band, group in bands.items():
        table.update(dict.fromkeys(group, math.exp(-int(band) / 10)))
    return table
