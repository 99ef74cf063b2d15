"""The order in which the subpages of a work are read."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from corpora.formats.wiki.links import linked_titles

_TOKEN = re.compile(r"\d{1,9}|[^\W\d_]+")
_ROMAN = re.compile(r"M{0,3}(?:C[MD]|D?C{0,3})(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,4})")
_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}
_ORDINALS = {
    stem + ending: number
    for stems, endings in [
        ("first second third fourth fifth sixth seventh eighth ninth tenth", ""),
        ("one two three four five six seven eight nine ten eleven twelve", ""),
        ("prim secund terti quart quint sext septim octav non decim undecim duodecim", "us a um"),
        ("prim second terz quart quint sest settim ottav non decim", "o a"),
        ("erst zweit dritt viert fünft sechst siebent acht neunt zehnt", "er es e"),
        ("premier deuxième troisième quatrième cinquième sixième septième huitième", ""),
        ("première", ""),
        ("перв втор треть четвёрт пят шест седьм восьм девят десят", "ая ое ый ой я е"),
    ]
    for number, stem in enumerate(stems.split(), 1)
    for ending in endings.split() or [""]
}


def _number(token: str) -> int | None:
    if token.isdecimal():
        return int(token)
    if not _ROMAN.fullmatch(token):
        return _ORDINALS.get(token.lower())
    values = [_VALUES[letter] for letter in token]
    pairs = zip(values, [*values[1:], 0], strict=True)
    return sum(-value if value < after else value for value, after in pairs)


def _by_number(titles: list[str], parent: str) -> list[str]:
    """Puts "Book IX" before "Book X". Otherwise pages stay in the order of their making."""
    series: dict[tuple[str, ...], int] = {}
    keys = {}
    for title in titles:
        tokens = _TOKEN.findall(title[len(parent) :])
        numbers = list(map(_number, tokens))
        name = tuple(tokens[: next((i for i, n in enumerate(numbers) if n is not None), None)])
        keys[title] = series.setdefault(name, len(series)), [n for n in numbers if n is not None]
    return sorted(titles, key=keys.__getitem__)


def reading_order(
    titles: Sequence[str],
    text_of: Callable[[str], str],
    following: Callable[[str], str],
    places: dict[str, tuple[str, int]],
) -> list[str]:
    """Each page, then those under it: by their place in the scan, else as the wiki links them."""
    present = set(titles)
    children: defaultdict[str, list[str]] = defaultdict(list)
    for title in titles:
        children[_parent(title, present)].append(title)
    ordered, waiting = [], [""]
    while waiting:
        ordered.append(title := waiting.pop())
        under = children[title]
        if len(under) > 1:
            if all(t in places for t in under) and len({places[t][0] for t in under}) == 1:
                under.sort(key=places.__getitem__)
            else:
                contents = linked_titles(text_of(title), title)
                under = _as_linked(_by_number(under, title), contents, following)
        waiting += reversed(under)
    return ordered[1:]


def next_page(text: str, title: str, fields: Sequence[str]) -> str:
    """The page that the header in `text` names as the next, with or without a link."""
    field = re.search(rf"(?i)\|\s*+(?:{'|'.join(map(re.escape, fields))})\s*+=([^\n]*+)", text)
    if not field:
        return ""
    bare = field[1].partition("|")[0].partition("}}")[0].strip()
    return next(linked_titles(field[1] if "[[" in bare else f"[[{bare}]]", title), "")


def _parent(title: str, present: set[str]) -> str:
    while (title := title.rpartition("/")[0]) and title not in present:
        pass
    return title


def _as_linked(
    titles: list[str], contents: Iterable[str], following: Callable[[str], str]
) -> list[str]:
    """The order of the table of contents, completed from each page's link to the next."""
    known = set(titles)
    listed = dict.fromkeys(title for title in contents if title in known)
    if len(listed) == len(known):
        return list(listed)
    after = {title: following(title) for title in titles}
    reached = set(after.values())
    ordered: dict[str, None] = {}
    for start in [*listed, *(title for title in titles if title not in reached), *titles]:
        title = start
        while title in known and title not in ordered and (title == start or title not in listed):
            ordered[title] = None
            title = after[title]
    return list(ordered)
