"""A file to be read, and the report of what became of the files of one run."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import IO, Any

from acrostica.errors import Refusal
from corpora.omissions import Account

MAX_TEXT = 256 << 20  # bytes of one text that is read whole
HEAD = 8192  # bytes by which a format is recognised
MOST_FLAGGED = 20  # files that a command names unasked
ZIP = (b"PK\3\4", b"PK\5\6")

_COMPRESSIONS: dict[tuple[bytes, ...], Callable[..., Any]] = {
    (b"\x1f\x8b",): gzip.open,
    tuple(b"BZh%d" % level for level in range(1, 10)): bz2.open,
    (b"\xfd7zXZ\0",): lzma.open,
}
PACKED_MAGIC = (*ZIP, *(magic for some in _COMPRESSIONS for magic in some))


class NotText(Refusal):
    """A file of some other sort, which is no fault where it merely lies in a folder."""


@dataclass(frozen=True, slots=True)
class Source:
    name: str  # begins with the file or folder that the user gave; the basis of Work.key
    path: Path
    size: int  # on disk
    chosen: bool = True  # named by the user, rather than found in a folder or archive
    listing: str = ""  # what its library's catalogue says of it: see corpora.catalogues

    @classmethod
    def at(cls, path: Path, name: str = "", *, chosen: bool = True) -> "Source":
        return cls(name or path.name, path, path.stat().st_size, chosen)

    @property
    def unpacked_size(self) -> int:
        """An estimate, where it is compressed: text shrinks to about a quarter."""
        return self.size * (1 if self.name == str(self.plain_name) else 4)

    @property
    def plain_name(self) -> PurePosixPath:
        """The name without the suffix of its compression."""
        return _plain_name(self.name)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes, decompressed. A failure to get them, then or later, is a Refusal."""
        try:
            with self.path.open("rb") as file:
                magic = file.peek(6)
                opener = next((o for m, o in _COMPRESSIONS.items() if magic.startswith(m)), None)
                with opener(file) if opener else file as stream:
                    yield metered(stream, file.tell) if opener else stream
        except EOFError as error:
            raise Refusal("The compressed file is truncated: it ends too early.") from error
        except (OSError, zlib.error, lzma.LZMAError) as error:
            cause = getattr(error, "strerror", None) or error
            raise Refusal(f"The file cannot be read: {cause}.") from error

    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(HEAD)

    def members(self) -> list[str]:
        """The names in a zip file."""
        try:
            with zipfile.ZipFile(self.path) as archive:
                return archive.namelist()
        except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
            raise Refusal(f"The archive is truncated or damaged ({error}).") from error

    def read(self, limit: int = MAX_TEXT) -> bytes:
        """All the bytes, decompressed."""
        blocks, size = [], 0
        with self.open() as stream:
            while block := stream.read(max(min(self.size, limit) + 1, 1 << 20)):
                size += len(block)
                if size > limit:
                    raise Refusal(f"The text is larger than the limit of {limit >> 20} MB.")
                blocks.append(block)
        return b"".join(blocks)


@lru_cache(256)
def _plain_name(packed: str) -> PurePosixPath:
    name = PurePosixPath(packed)
    return name.with_suffix("") if name.suffix.lower() in (".gz", ".bz2", ".xz") else name


def metered(stream: IO[bytes], packed: Callable[[], int]) -> IO[bytes]:
    """A decompressed stream that refuses to outgrow the `packed` bytes that it has used so far."""
    return io.BufferedReader(_Metered(stream, packed))


class _Metered(io.RawIOBase):
    def __init__(self, stream: Any, packed: Callable[[], int]) -> None:
        self.stream, self.packed, self.size = stream, packed, 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self.size

    def readinto(self, buffer: Any) -> int:
        count: int = self.stream.readinto(memoryview(buffer)[: 1 << 20])
        self.size += count
        check_expansion(self.packed(), self.size)
        return count


def check_expansion(packed: int, unpacked: int) -> None:
    """Text shrinks to a third or a tenth, and the most repetitive XML to about a fiftieth."""
    if unpacked > max(200 * packed, 32 << 20):
        raise Refusal("It unpacks to over 200 times its size, like a decompression bomb.")


@dataclass(slots=True)
class Report:
    failed: list[tuple[str, str]] = field(default_factory=list)  # name and cause
    skipped: int = 0  # files that are no texts
    warnings: list[str] = field(default_factory=list)
    unknown_templates: Counter[str] = field(default_factory=Counter)
    accounts: dict[str, Account] = field(default_factory=dict)  # of each file that was read

    def account(self, name: str) -> Account:
        return self.accounts.setdefault(name, Account())

    def leave_out(self, name: str, sizes: Mapping[str, int]) -> None:
        """Record how many bytes of a file's text were left out, for each reason."""
        self.account(name).left_out.update({why: int(size) for why, size in sizes.items() if size})

    def total(self) -> Account:
        whole = Account()
        for account in self.accounts.values():
            whole.add(account)
        return whole

    def flagged(self) -> dict[str, Account]:
        """The files that lost much of their text or gave no lines."""
        failed = {name for name, _ in self.failed}
        return {n: one for n, one in self.accounts.items() if one.flagged and n not in failed}

    def fail(self, name: str, cause: object) -> None:
        if (name, str(cause)) not in self.failed[-1:]:  # the portions of a file may all fail
            self.failed.append((name, str(cause)))

    @contextmanager
    def attempt(self, source: Source) -> Iterator[None]:
        """Record a refusal of this source, so that the others are still read."""
        try:
            yield
        except Refusal as refusal:
            meant = source.chosen or source.plain_name.suffix.lower() in (".txt", ".tess")
            if isinstance(refusal, NotText) and not meant:
                self.skipped += 1
            else:
                self.fail(source.name, refusal)

    def merge(self, other: "Report") -> None:
        for name, cause in other.failed:
            self.fail(name, cause)
        self.skipped += other.skipped
        self.warnings += other.warnings
        self.unknown_templates.update(other.unknown_templates)
        for name, account in other.accounts.items():
            self.account(name).add(account)

    def to_json(self) -> dict[str, Any]:
        return {
            "failed": [list(failure) for failure in self.failed],
            "skipped": self.skipped,
            "warnings": list(self.warnings),
            "unknown_templates": dict(self.unknown_templates.most_common()),
            "accounts": {name: account.to_json() for name, account in self.accounts.items()},
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Report":
        return cls(
            [(name, cause) for name, cause in data.get("failed", ())],
            data.get("skipped", 0),
            list(data.get("warnings", ())),
            Counter(data.get("unknown_templates", {})),
            {name: Account.from_json(one) for name, one in data.get("accounts", {}).items()},
        )

    def messages(self) -> list[str]:
        """What a user should be told, a line each."""
        lines = [f"{name}: {cause}" for name, cause in self.failed]
        lines += [f"Warning: {warning}" for warning in self.warnings]
        flagged = sorted(
            self.flagged().items(), key=lambda pair: (pair[1].lines > 0, -pair[1].share)
        )
        lines += [f"Warning: {name}: {one.describe()}" for name, one in flagged[:MOST_FLAGGED]]
        if more := len(flagged[MOST_FLAGGED:]):
            lines.append(f"Warning: {more:,} more files lost much text; `lines --report` has all.")
        if self.skipped:
            lines.append(f"Files skipped because they are no texts: {self.skipped}.")
        if self.unknown_templates:
            tally = ", ".join(f"{n} ({c})" for n, c in self.unknown_templates.most_common(10))
            lines.append(f"Commonest templates that no table knows: {tally}.")
        return lines
