"""Settles `app`, `choice` and `del` to the edited text, and keeps what was set aside."""

from collections import Counter
from itertools import islice

from lxml import etree

from corpora.formats.tei.parsing import XML, Element, name_of
from corpora.formats.tei.vocabulary import ELEMENTS, Role

Readings = list[tuple[str, str]]  # each with its witnesses

_EDITED = ("corr", "reg", "expan", "ex", "supplied")
_EDITED_FORM = {"sic": "corr", "orig": "reg", "abbr": "expan"}
_DELETIONS = ELEMENTS[Role.DELETION].split()
_UNREAD = {*ELEMENTS[Role.OMITTED].split(), *ELEMENTS[Role.ASIDE].split()}
_BLOCKS = [names for role, names in ELEMENTS.items() if Role.DIVISION <= role <= Role.MATTER]
_LINE_EDGES = {"lb", *" ".join(_BLOCKS).split()}
_LINES = [f"{{*}}{name}" for name in ("l", "p", "ab")]
_UNSETTLED = ["app", "choice", "delSpan", *_DELETIONS, *_EDITED_FORM.values()]
_SAMPLED, _DROPPED = 300, "dropped"  # line breaks
_NEAR = 16  # elements to look through for a neighbouring word


def settle(text: Element, *, critical: bool) -> dict[bytes, Readings]:
    """Edit the tree. The rejected readings are keyed by the `n` that their element is given.

    In a `critical` edition a deletion is the editor's doubt, not the author's second thought.
    """
    found: dict[bytes, Readings] = {}
    spans = False
    # P4 has no namespace, and gives the edited form in an attribute.
    names = _UNSETTLED if text.tag[0] == "{" else [*_UNSETTLED, *_EDITED_FORM]
    # Backwards, so that an inner choice is settled before an outer one quotes it.
    for element in reversed(list(text.iter(*(f"{{*}}{name}" for name in names)))):
        name = name_of(element)
        if name == "app":
            readings = _settle_entry(element)
        elif name == "choice":
            readings = _settle_choice(element)
        elif name == "delSpan":
            spans = True
            continue
        elif name in _DELETIONS:
            readings = _settle_deletion(element, critical and name != "surplus")
        elif name not in _EDITED_FORM:
            element, readings = _settle_pair(element, name)
        elif edited := element.get(_EDITED_FORM[name]):
            readings = _replace(element, edited)
        else:
            continue
        if readings:
            key = b"~%d" % len(found)
            element.set("n", key)
            found[key] = readings
    if spans:
        _strike_spans(text)
    return found


def keep_one_lineation(text: Element) -> None:
    """Of the line breaks of several editions, keep those of the one that the file is set out by."""
    sample = list(islice(text.iter("{*}lb"), _SAMPLED))
    if len(editions := Counter(filter(None, (lb.get("ed") for lb in sample)))) < 2:
        return
    within_rows = Counter(
        lb.get("ed") for lb in sample if _text_before(lb).rstrip(" \t")[-1:] not in "\n"
    )
    kept = min(editions, key=lambda name: within_rows[name] / editions[name])
    for lb in list(text.iter("{*}lb")):
        if not set(kept.split()) & set(lb.get("ed", kept).split()):
            lb.tag = _DROPPED
    etree.strip_tags(text, _DROPPED)


def _text_before(element: Element) -> str:
    previous, parent = element.getprevious(), element.getparent()
    return (previous.tail if previous is not None else parent is not None and parent.text) or ""


def spell_glyphs(text: Element, glyphs: dict[str, str]) -> None:
    """Give each empty `g` the letters that the header maps it to."""
    for glyph in text.iter("{*}g") if glyphs else ():
        glyph.text = glyph.text or glyphs.get(glyph.get("ref", "").lstrip("#"))


def words(element: Element) -> str:
    return " ".join((_all_text(element) if len(element) else element.text or "").split())


def _all_text(element: Element) -> str:
    parts = [element.text or ""]
    for child in element:
        name = name_of(child)
        inner = " " if name in _LINE_EDGES else ""
        parts += inner, "" if name in _UNREAD else _all_text(child), child.tail or ""
    return "".join(parts)


def _settle_entry(entry: Element) -> Readings:
    lemma, others = None, []
    waiting = entry[::-1]
    while waiting:
        member = waiting.pop()
        tag = member.tag[-3:]
        if tag == "rdg":
            others.append(member)
        elif tag == "Grp":
            waiting += member[::-1]
        elif tag == "lem" and lemma is None:
            lemma = member
        elif tag == "lem":
            member.tag = "rdg"
            others.append(member)
    # With no lemma the first witness speaks, unless the entry only comments on the text beside it.
    if lemma is None and len(others) > 1 and not entry.get("from") and not entry.get("loc"):
        others.pop(0).tag = "lem"
    elif lemma is not None and entry.get("from"):
        lemma.tag = "rdg"
    return [
        (
            words(other),
            (other.get("wit") or other.get("source") or other.get("resp", "")).replace("#", ""),
        )
        for other in others
    ]


def _settle_choice(choice: Element) -> Readings:
    branches = [(name_of(branch), branch) for branch in choice]
    ranked = sorted(branches, key=lambda branch: branch[0] not in _EDITED)[1:]
    for _, branch in ranked:
        branch.tag = "rdg"
    return [(words(branch), name) for name, branch in ranked if name not in _UNREAD]


def _settle_pair(edited: Element, name: str) -> tuple[Element, Readings]:
    """Some editions put the original just before the edited form, with no `choice` around them."""
    parent, original = edited.getparent(), edited.getprevious()
    assert parent is not None
    if parent.tag.endswith("choice"):
        return edited, []
    if original is not None and not original.tail and _EDITED_FORM.get(name_of(original)) == name:
        return original, _replace(original, "")
    # Perseus puts a gazetteer's entry inside a name, before the author's word.
    if name == "reg" and parent.tag.lower().endswith("name") and words(parent) != words(edited):
        edited.clear(keep_tail=True)
    return edited, []


def _strike_spans(text: Element) -> None:
    """Mark the lines that begin between a `delSpan` and the element that it points to."""
    present = {f"#{name}" for name in text.xpath(".//@xml:id")}
    ends: set[str | None] = set()
    for element in text.iter():
        ends.discard(f"#{element.get(f'{XML}id')}")
        if name_of(element) == "delSpan" and element.get("spanTo") in present:
            ends.add(element.get("spanTo"))
        elif ends and name_of(element) == "l":
            element.set("rend", "deleted")


def _settle_deletion(deletion: Element, bracket: bool) -> Readings:
    parent = deletion.getparent()
    assert parent is not None
    if name_of(parent) == "restore":
        deletion.tag = "seg"
        return []
    replaced = name_of(parent) == "subst" or (
        (after := deletion.getnext()) is not None
        and name_of(after) == "add"
        and not (deletion.tail or "").strip()
    )
    if replaced:
        return _replace(deletion, "")
    left, right = _neighbour(deletion, forward=False), _neighbour(deletion, forward=True)
    if not (_has_letters(left) or _has_letters(right)):
        # Perseus moves the lines that an editor expels into a note, with their numbers.
        note = parent.getparent()
        if parent.get("n") and note is not None and name_of(note) == "note":
            parent.tail = None
            note.addnext(parent)
        return []
    if next(deletion.iter(*_LINES, "{*}lb"), None) is not None:
        return []
    if bracket and not (left[-1:].isalpha() or right[:1].isalpha()):
        deletion.tag = "seg"  # the line as a whole stands
        deletion.text = "[" + (deletion.text or "").lstrip()
        deletion.tail = "]" + (deletion.tail or "")
        return []
    return _replace(deletion, "")


def _replace(element: Element, text: str) -> Readings:
    rejected = words(element), name_of(element)
    # `del` often takes in the space on one side of its words.
    raw = "".join(element.itertext())
    space = " " * (not text and (raw[:1].isspace() or raw[-1:].isspace()))
    element.clear(keep_tail=True)
    element.tag, element.text = "emended", text + space
    return [rejected]


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def _neighbour(element: Element, *, forward: bool) -> str:
    """The undeleted text on one side of an element, as far as a letter or the end of the line."""
    text = ""
    for _ in range(_NEAR):
        parent = element.getparent()
        assert parent is not None
        sibling = element.getnext() if forward else element.getprevious()
        if forward:
            text += element.tail or ""
        else:
            text = ((parent.text if sibling is None else sibling.tail) or "") + text
        element = parent if sibling is None else sibling
        name = name_of(element)
        if name in _LINE_EDGES or _has_letters(text):
            break
        if sibling is not None and name not in _UNREAD and name not in _DELETIONS:
            large = next(islice(sibling.iter(), _NEAR, None), None) is not None
            inner = " words " if large else _all_text(sibling)
            text = text + inner if forward else inner + text
    return text
