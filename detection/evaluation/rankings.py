"""Rankings as files: the JSON Lines of `acrostica scan`, or AcrosticSleuth's TSV."""

import json
from html import escape
from pathlib import Path
from typing import NamedTuple

from acrostica.errors import Refusal

_SLEUTH_COLUMNS = 11


class Result(NamedTuple):
    titles: tuple[str, ...]  # the ways in which a label may write its page
    letters: str


def own_result(document: str, letters: str) -> Result:
    """AcrostID's titles are as wikiextractor escapes them; a release's are plain."""
    return Result((document, escape(document, quote=False).replace('"', "&quot;")), letters)


def read_ranking(path: Path) -> list[Result]:
    """Best first."""
    try:
        data = path.read_bytes()
        # PowerShell's > writes UTF-16.
        text = data.decode(json.detect_encoding(data))
    except OSError as error:
        raise Refusal(f"{path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise Refusal(f"{path}: It is not in UTF-8.") from error
    lines = enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1)
    rows = [(number, line) for number, line in lines if line.strip()]
    sleuth = bool(rows) and rows[0][1].startswith("file\t")
    results = []
    for number, line in reversed(rows[1:]) if sleuth else rows:
        try:
            results.append(_sleuths(line) if sleuth else _ours(line))
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise Refusal(
                f"{path}: Line {number} is no result of `acrostica scan --format jsonl`, "
                "nor of AcrosticSleuth."
            ) from error
    return results


def _ours(line: str) -> Result:
    result = json.loads(line)
    return own_result(result["document"], result["letters"].lower())


def _sleuths(line: str) -> Result:
    """The paper matches in a result's whole cluster, and the few letters on either side."""
    page, _, _, _, _, cluster, _, _, before, after, _ = line.split("\t", _SLEUTH_COLUMNS - 1)
    return Result((page,), before + cluster + after)
