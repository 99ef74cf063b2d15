"""Check every CTS reference of a CapiTainS library against its edition's own pattern, with XPath.

python -m benchmarks.cts LIBRARY
"""

import re
import sys
import unicodedata
from collections import Counter
from pathlib import Path

from lxml import etree

from corpora.reading import read_works
from corpora.source import Report
from corpora.text.citations import cts_reference
from corpora.work import Kind, Work

TEI = {"tei": "http://www.tei-c.org/ns/1.0"}
KEYED = str.maketrans("αβγδεζηθικλμνξοπρσςτυφχψωϝ0", "abgdezhqiklmncoprsstufxywvo")


def letters(text: str) -> str:
    """As an edition may hold them: Greek in Beta Code, and a scanned 0 for O."""
    return "".join(filter(str.isalpha, unicodedata.normalize("NFD", text).lower().translate(KEYED)))


def check(work: Work, path: Path, tally: Counter[str]) -> None:
    tree = etree.parse(path, etree.XMLParser(recover=True, resolve_entities=False))
    patterns = [
        (pattern.get("matchPattern", ""), pattern.get("replacementPattern", ""))
        for pattern in tree.iterfind(".//tei:cRefPattern", TEI)
    ]
    evaluate = etree.XPathEvaluator(tree, namespaces=TEI)
    found: dict[str, str | None] = {}
    for line in work.lines():
        if line.kind >= Kind.HEADING:
            continue
        passage = "".join(cts_reference(work.urn, line.citation).split(":")[4:])
        if not passage:
            tally["lines cited by the URN alone"] += 1
            continue
        if passage not in found:
            parts, found[passage] = passage.split("."), None
            for match, replacement in patterns:
                if replacement.count("$") == len(parts) and re.fullmatch(match, passage):
                    xpath = replacement.removeprefix("#xpath(").removesuffix(")")
                    for number, part in enumerate(parts, 1):
                        xpath = xpath.replace(f"${number}", part)
                    if nodes := evaluate(xpath):
                        found[passage] = letters("".join(n.xpath("string()") for n in nodes))
        if (text := found[passage]) is None:
            tally["references that do not resolve"] += 1
            tally[f"  in {path.name}"] += 1
        else:
            # Only the first word: a note or another speaker may follow it.
            holds = next(filter(None, map(letters, line.text.split())), "")[:2] in text
            tally["references that resolve" + " to other letters" * (not holds)] += 1


def main(library: Path) -> None:
    tally: Counter[str] = Counter()
    for work in read_works([library], Report(), "la"):
        tally["works"] += 1
        for field in ("urn", "editor", "translator", "edition_date", "date"):
            tally[f"works with {field}"] += bool(getattr(work, field))
        if work.urn:
            check(work, library.parent / work.key, tally)
    for name, count in tally.items():
        print(f"{count:9,} {name}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
