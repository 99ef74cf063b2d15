"""Makes a Work of each text in a TEI file."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

import numpy as np
from lxml import etree

from corpora.catalogues import Listing
from corpora.formats.tei.apparatus import Readings, keep_one_lineation, settle, spell_glyphs, words
from corpora.formats.tei.beta_code import decode_beta_code, greek, is_beta_code
from corpora.formats.tei.citations import cite
from corpora.formats.tei.dialects import complete, lower_names
from corpora.formats.tei.header import Header, Statements, gather, language_of, read_header
from corpora.formats.tei.hinting import classify
from corpora.formats.tei.languages import choose, distinct_languages, iso_code
from corpora.formats.tei.layout import Layout, lay_out
from corpora.formats.tei.parsing import XML, Element, name_of, parse
from corpora.formats.tei.scheme import mark_levels
from corpora.formats.tei.tags import Table, find_tags, language_tag
from corpora.formats.tei.vocabulary import FRAGMENTS
from corpora.layout.table import new_tally, omissions
from corpora.omissions import EDITORIAL
from corpora.source import NotText, Report, Source
from corpora.work import LINE, UNNAMED, Document, Mark, Variant, Work

_ROOTS = ("TEI", "TEI.2", "teiCorpus", "teiCorpus.2")
_ABOUT_THE_EDITION = ("apparatus", "bibliography", "commentary", "introduction", "translation")
_XINCLUDE = "http://www.w3.org/2001/XInclude"
_LONGEST_LEMMA = 500  # bytes; nested entries would each repeat the whole of a long one
_CLASSICAL = re.compile(r"urn:cts:(?:latin|greek)Lit:\S+-([a-z]{3})\d+$")  # with its language
_URN = re.compile(r"urn:cts:\S+")


def read_works(source: Source, report: Report) -> Iterator[Work]:
    def warn(message: str) -> None:
        report.warnings.append(f"{source.name}: {message}.")

    data = source.read()
    root = parse(data, warn)
    if root.tag.isupper() and len(root) and root[0].tag.isupper() and root[0].tag not in _ROOTS:
        lower_names(root)
    if name_of(root) in FRAGMENTS:
        root = complete(root)
    if name_of(root) not in _ROOTS:
        raise NotText(f"The XML is not TEI: its root element is {name_of(root)}.")
    listing: Listing = json.loads(source.listing or "{}")
    included = root.iter(f"{{{_XINCLUDE}}}include") if _XINCLUDE.encode() in data else ()
    if any(next(one.iterancestors("{*}teiHeader"), None) is None for one in included):
        warn("the files that it names by XInclude were not read with it")
    keys: Counter[str] = Counter()
    for document, text, header in _texts(root, {}):
        key = source.name
        if document is not root:
            key += "#" + (document.get(f"{XML}id") or document.get("id") or "")
        keys[key] += 1
        if keys[key] > 1 or key.endswith("#"):
            key += str(keys[key]) if key.endswith("#") else f"#{keys[key]}"
        if not header.title:
            head = text.find(".//{*}head") if document.find("{*}teiHeader") is None else None
            headed = "" if head is None else words(head)[:200]
            header.title = listing.get("title") or headed or source.plain_name.stem
        left_out: Counter[str] = Counter()
        work = _read_text(key, text, header, listing, left_out)
        report.leave_out(source.name, left_out)
        if work:
            yield work


def _texts(document: Element, inherited: Statements) -> Iterator[tuple[Element, Element, Header]]:
    """Each text with the element that holds its header; failing a text, a transcript of pages."""
    texts = document.findall("{*}text") or document.findall("{*}sourceDoc")
    statements = gather(document, inherited)
    yield from ((document, text, read_header(document, statements)) for text in texts)
    for member in document.iterchildren(*(f"{{*}}{name}" for name in _ROOTS)):
        yield from _texts(member, statements)


def _read_text(
    key: str, text: Element, header: Header, listing: Listing, left_out: Counter[str]
) -> Work | None:
    divisions = text.findall("{*}body/{*}div")
    edition = _isolate_edition(text, divisions, left_out)
    bodies = [*divisions, *text.findall("{*}body")] if edition is None else [edition, *text]
    labels = (body.get(name, "") for body in bodies for name in ("n", f"{XML}base"))
    urn = next(filter(_URN.fullmatch, labels), listing.get("urn") or header.urn).rstrip(":")
    scheme = mark_levels(text, header.patterns)
    keep_one_lineation(text)
    spell_glyphs(text, header.glyphs)
    readings = settle(text, critical=edition is not None or bool(header.units))

    xml = etree.tostring(text, encoding="utf-8", with_tail=False)
    tags, omitted = find_tags(xml)
    if decoded := decode_beta_code(xml, tags):
        xml, (tags, omitted) = decoded, find_tags(decoded)
        if is_beta_code(" ".join(other for found in readings.values() for other, _ in found)):
            readings = {
                n: [(greek(other), by) for other, by in found] for n, found in readings.items()
            }
    tally = new_tally()
    layout = classify(tags, lay_out(xml, tags), "line" in header.units, tally)
    left_out += omitted + omissions(tally)
    lines = layout.lines
    if not len(lines):
        return None

    work = Work(key, header.title, layout.text, b"", [Document(header.title)])
    work.author, work.licence = header.author or listing.get("author", ""), header.licence
    work.date, work.edition_date, work.editor = header.date, header.edition_date, header.editor
    work.urn = urn if scheme or not urn else f"{urn}:"
    stated = listing.get("sort") or next((body.get("type") for body in bodies), "")
    if _is_translation(stated, urn, header):
        work.translator = header.translator or UNNAMED
    else:  # an original that was printed beside a translation
        work.editor = header.editor or header.translator
    work.citations, numbered = cite(xml, tags, layout, header.title, header.units, scheme)
    work.variants = _place_variants(xml, tags, layout, readings) if readings else {}
    work.language, work.languages = _languages(text, header, layout, bool(decoded))
    table = np.zeros(len(lines), LINE)
    for column in ("start", "end", "kind", "before", "marks"):
        table[column] = lines[column]
    table["number"] = np.arange(1, len(lines) + 1)
    table["marks"][list(work.variants)] |= Mark.VARIANT.value
    table["marks"][list(work.languages)] |= Mark.FOREIGN.value
    table["marks"][numbered] |= Mark.NUMBERED.value
    work.table = table.tobytes()
    return work


def _is_translation(stated: str | None, urn: str, header: Header) -> bool:
    if version := _CLASSICAL.match(urn):
        return version[1] not in ("lat", "grc") or stated == "translation"
    return stated == "translation" or (stated != "edition" and bool(header.translator))


def _text_size(element: Element) -> int:
    """In bytes, with each run of white space as one."""
    text = etree.tostring(element, method="text", encoding="utf-8")
    visible = np.frombuffer(text, np.uint8) > ord(" ")
    return int(np.count_nonzero(visible[1:] | visible[:-1]))


def _isolate_edition(
    text: Element, divisions: list[Element], left_out: Counter[str]
) -> Element | None:
    """Where a division is called the edition, what surrounds it is the editor's, and is omitted."""
    editions = [division for division in divisions if division.get("type") == "edition"]
    # A project's template may leave an edition empty.
    editions = [one for one in editions if any(map(str.strip, one.itertext()))]
    if not editions:
        return None
    first = next((one for one in editions if one.get("subtype") == "primary"), editions[0])
    for other in (
        *text.iterchildren("{*}front", "{*}back"),
        *(one for one in divisions if one.get("type") in _ABOUT_THE_EDITION),
        *(one for one in editions if one.get("subtype") != first.get("subtype")),
    ):
        left_out[EDITORIAL] += _text_size(other)
        other.clear(keep_tail=True)
    return first


def _languages(
    text: Element, header: Header, layout: Layout, beta_code: bool
) -> tuple[str, dict[int, str]]:
    """The language of most of the text, and the lines that are in another."""
    lines = layout.lines
    distinct = distinct_languages(lines)
    which = np.searchsorted(distinct, lines["language"])
    codes = [iso_code(language_tag(packed)) for packed in distinct.tolist()]
    sizes: Counter[str] = Counter()
    for code, size in zip(codes, np.bincount(which, lines["end"] - lines["start"]), strict=True):
        sizes[code] += size
    outer = next(filter(None, map(language_of, text.iterancestors())), "")
    commonest = sizes.most_common(1)[0][0]
    listed = set(map(iso_code, header.languages))
    language = choose(
        layout.text,
        {commonest},
        {"grc"} if beta_code else set(),
        {iso_code(outer)} & listed,
        listed,
        {iso_code(outer)},
    )
    usual = ("", language, commonest)
    foreign = np.flatnonzero(np.array([code not in usual for code in codes])[which])
    return language, {line: codes[which[line]] for line in foreign.tolist()}


def _place_variants(
    xml: bytes, tags: Table, layout: Layout, readings: dict[bytes, Readings]
) -> dict[int, list[Variant]]:
    text, lines, offsets = layout
    closers = np.flatnonzero((offsets >= 0) & (tags["opener"] != np.arange(len(tags))))
    closers = closers[np.argsort(offsets[tags["opener"][closers]], kind="stable")]
    openers = tags["opener"][closers]
    starts = offsets[openers]
    homes = np.searchsorted(lines["start"], starts, "right") - 1
    ends = np.minimum(offsets[closers], lines["end"][homes])
    variants: dict[int, list[Variant]] = {}
    reached = column = 0
    for line, line_start, start, end, n_start, n_end in zip(
        *(part.tolist() for part in (homes, lines["start"][homes], starts, ends)),
        tags["n_start"][openers].tolist(),
        tags["n_end"][openers].tolist(),
        strict=True,
    ):
        if start < 0 or not (rejected := readings.get(xml[n_start:n_end])):
            continue
        if line not in variants:
            variants[line], reached, column = [], line_start, 0
        start += text[start : start + 1] == b" "
        column += len(_composed(text[reached:start]))
        reached, lemma = start, _composed(text[start : min(end, start + _LONGEST_LEMMA)])
        variants[line] += [
            Variant(column, lemma, other, by) for other, by in rejected if other or lemma
        ]
    return {line: found for line, found in variants.items() if found}


def _composed(text: bytes) -> str:
    return unicodedata.normalize("NFC", text.decode(errors="ignore"))
