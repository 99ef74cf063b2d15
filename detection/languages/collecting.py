"""The texts from which the shipped models learn, less every work with a known acrostic."""

import csv
import html
import json
import re
import tarfile
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from acrostica.errors import Refusal
from corpora.languages import language
from corpora.languages.sources import Texts
from corpora.text.letters import MARK, fold

# Collections of the background whose licence forbids commercial use.
NOT_FREE = ("shakedracor", "fredracor", "elegies", "women-poets", "sonetos-siglo-de-oro")
PHRASE = 4  # words
SHARED = 0.15  # of the shorter text's phrases: spelling differs between copies of a work
_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4}|\\[\"/nrt\\])+")
_ASIDE = re.compile(r"(?is)<(note\d?|speaker|stage|fw|footnote)\b[^>]*(?<!/)>.*?</\1>")
_LINE_END = re.compile(r"(?i)</(?:l|p|head|verse)>|<[lb][br]\b[^>]*>")
# The slash parts a word from its prefixes in a tagged text.
_MARKUP = re.compile(r"<[^>]*>|(?<=[^\0-\x7f])/")


class KnownWorks:
    """The labelled texts of one language, which must stay unseen."""

    def __init__(self, folders: Sequence[Path], code: str) -> None:
        # A medieval text may be filed under the modern language.
        codes = {code, language(code).stage_of} - {""}
        files = [file for f in folders for c in codes for file in sorted((f / c).glob("*.txt"))]
        texts = [_phrases(file.read_text("utf-8")) for file in files]
        self.sizes = [len(phrases) for phrases in texts]
        self.homes: dict[tuple[str, ...], list[int]] = {}
        for number, phrases in enumerate(texts):
            for phrase in phrases:
                self.homes.setdefault(phrase, []).append(number)
        tables = filter(Path.exists, (folder.parent / "labels.tsv" for folder in folders))
        self.paths = {
            (row["repo"], row["path"].partition("#")[0]) for t in tables for row in rows_of(t)
        }
        self.stems = {Path(path).stem for _, path in self.paths}

    def has_file(self, repository: str, path: Path) -> bool:
        """A catalogue's record counts as the work that it describes."""
        described = path.stem.endswith("_header") and path.stem[: -len("_header")] in self.stems
        return described or (repository, path.as_posix()) in self.paths

    def has_text(self, text: str) -> bool:
        if not self.homes:
            return False
        phrases = _phrases(text)
        shared = Counter(n for phrase in phrases & self.homes.keys() for n in self.homes[phrase])
        return any(
            count > max(3, SHARED * min(self.sizes[number], len(phrases)))
            for number, count in shared.items()
        )


def rows_of(table: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(table.read_text("utf-8").splitlines(), delimiter="\t"))


class _Folded(dict[str, str]):
    def __missing__(self, word: str) -> str:
        self[word] = fold(word)
        return self[word]


_FOLDED = _Folded()


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = list(filter(None, map(_FOLDED.__getitem__, text.replace("־", " ").split())))
    return set(zip(*(words[start:] for start in range(PHRASE)), strict=False))


def background(archive: Path, known: KnownWorks, left_out: set[int]) -> Iterator[tuple[str, bool]]:
    """Each free text of an archive of JSON Lines, and whether it is verse."""
    with tarfile.open(archive) as tar:
        files = {m.name: file.read() for m in tar if (file := tar.extractfile(m))}
    records = ((name, line) for name in sorted(files) for line in files[name].splitlines())
    for number, (name, record) in enumerate(records, 1):
        if number not in left_out and Path(name).stem not in NOT_FREE:
            text = json.loads(record)["text"]
            if not known.has_text(text):
                yield text, "/verse" in name


def works_of(texts: Texts, libraries: Path, known: KnownWorks) -> Iterator[str]:
    folder = libraries / texts.repository
    files = sorted({file for pattern in texts.files.split() for file in folder.glob(pattern)})
    if not files:
        raise Refusal(f"Clone {texts.repository} from GitHub into {folder}.")
    for file in files[:: texts.every]:
        if known.has_file(texts.repository, file.relative_to(folder)):
            continue
        content = file.read_text(texts.encoding, "replace")
        if not (texts.unless and re.search(texts.unless, content)):
            text = _text(texts, content, file.suffix)
            if not (texts.words and known.has_text(text)):
                yield text


def _text(texts: Texts, content: str, suffix: str) -> str:
    text = "\n".join(dict.fromkeys(re.findall(texts.keep, content))) if texts.keep else content
    for signs, letters in texts.respelt:
        text = re.sub(signs, letters, text)
    if suffix == ".json":
        text = _ESCAPE.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), text)
    if _LINE_END.search(text):
        text = _LINE_END.sub("\n", " ".join(_ASIDE.sub("", text).split()))
    text = html.unescape(_MARKUP.sub("", text)).replace("ſ", "s")
    return re.sub(MARK, "", unicodedata.normalize("NFC", text)) if texts.pointed else text
