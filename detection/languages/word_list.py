"""A scholar's own list of words."""

import re
import unicodedata
from collections import Counter
from pathlib import Path

from acrostica.errors import Refusal
from detection.languages.letters import WORD

COUNT = re.compile(r"[\s,;]\"?(\d+(?:\.\d+)?)\"?[\s,;]*$")


def read_word_list(path: Path) -> dict[str, float]:
    """The words of a file, each with the count that ends its line, or 1."""
    import chardet

    try:
        data = path.read_bytes()
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from error
    if not (encoding := chardet.detect(data)["encoding"]):
        raise Refusal(f"{path} is not a text file.")
    words: Counter[str] = Counter()
    for line in unicodedata.normalize("NFC", data.decode(encoding)).lower().splitlines():
        count = COUNT.search(line)
        words.update(dict.fromkeys(WORD.findall(line), float(count[1]) if count else 1))
    if not words:
        raise Refusal(f"{path} has no words.")
    return dict(words)
