"""Training verse: JSON Lines, one poem to a record, with `lines` and perhaps `topics`."""

import json
import lzma
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase

from acrostica.errors import Refusal
from generation.slurs import has_slur

WORD = re.compile(r"[a-z]+(?:'[a-z]+)*")
HANZI = re.compile("[\u4e00-\u9fff]")
NUMERAL = re.compile("(?=..)x{0,3}(?:ix|iv|v?i{0,3})|[b-hj-np-z]")


@dataclass(frozen=True)
class Poem:
    lines: list[str]  # an empty line is a stanza break
    topics: list[str]

    @property
    def held_out(self) -> bool:
        """One poem in twenty, chosen by its text so that no run ever trains on it."""
        return zlib.crc32("".join(self.lines).encode()) % 20 == 0


def read_poems(paths: Iterable[Path]) -> Iterator[Poem]:
    for path in paths:
        try:
            with (lzma.open if path.suffix == ".xz" else open)(path, "rb") as stream:
                for record in map(json.loads, filter(bytes.strip, stream)):
                    if not isinstance(record["lines"], list):
                        raise TypeError
                    lines = [line.strip().replace("’", "'") for line in record["lines"]]
                    yield Poem(lines, record.get("topics") or [])
        except OSError as error:
            raise Refusal(f"Cannot read {path}: {error.strerror}.") from error
        except (ValueError, KeyError, TypeError, AttributeError, EOFError, lzma.LZMAError) as error:
            raise Refusal(f'{path} is not JSON Lines with a list of "lines" to a poem.') from error


def read_prose(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig")
        if path.suffix != ".jsonl":
            return text
        return "\n".join(
            json.loads(record)["text"] for record in text.split("\n") if record.strip()
        )
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise Refusal(f'{path} is neither UTF-8 text nor JSON Lines with "text".') from error


def split_line(line: str, language: str) -> list[str]:
    """The characters of a Chinese line or the words of an English one."""
    return HANZI.findall(line) if language == "zh" else WORD.findall(line.lower())


def commonest(counts: Counter[str], size: int) -> list[str]:
    """A vocabulary without slurs or section numbers, and with a few words for every initial."""
    words = [w for w, _ in counts.most_common() if not (has_slur(w) or NUMERAL.fullmatch(w))]
    spare = [[word for word in words if word[0] == letter][:8] for letter in ascii_lowercase]
    return list(dict.fromkeys(words[:size] + [word for few in spare for word in few]))
