"""Pages of candidates, best first. The last page costs no more than the first."""

import math
from collections.abc import Callable
from operator import attrgetter
from typing import Any, NamedTuple

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import OuterRef, Q, QuerySet

from acrostica.errors import Refusal

BACK = "b"  # begins the cursor of the page that ends before a candidate
Place = Callable[[Any], tuple[float, int]]


class Page(NamedTuple):
    candidates: list[Any]
    previous: str | None  # cursors
    next: str | None


def best_first(
    candidates: QuerySet,
    cursor: str | None,
    size: int = 50,
    scans: QuerySet | None = None,
    place: Place = attrgetter("score", "pk"),
) -> Page:
    """A page of candidates, of which `place` gives the score and id.

    Given the `scans` that they come from, only the head of each is read instead of all sorted.
    """

    def read(back: bool, score: float, pk: int) -> list[Any]:
        rows = beyond(candidates, back, score, pk)
        if scans is not None:
            head = ArraySubquery(rows.filter(scan=OuterRef("pk")).values("pk")[: size + 1])
            heads = [pk for pks in scans.values_list(head, flat=True) for pk in pks]
            rows = rows.filter(pk__in=heads)
        return list(rows[: size + 1])

    return page_at(cursor, size, read, place)


def beyond(candidates: QuerySet, back: bool, score: Any, pk: Any) -> QuerySet:
    """Those after a place in the list, or before it, the nearest first."""
    if back:
        before = candidates.filter(Q(score__gt=score) | Q(pk__lt=pk), score__gte=score)
        return before.order_by("score", "-pk")
    after = candidates.filter(Q(score__lt=score) | Q(pk__gt=pk), score__lte=score)
    return after.order_by("-score", "pk")


def page_at(
    cursor: str | None, size: int, read: Callable[[bool, float, int], list[Any]], place: Place
) -> Page:
    """`read` gives the first of those `beyond` a place, and one more than the page holds."""
    back = bool(cursor and cursor.startswith(BACK))
    page = read(back, *(_position(cursor.removeprefix(BACK)) if cursor else (math.inf, 0)))
    more, page = len(page) > size, page[:size][:: -1 if back else 1]
    before, after = (more, True) if back else (bool(cursor), more)
    return Page(
        page,
        BACK + _cursor(*place(page[0])) if page and before else None,
        _cursor(*place(page[-1])) if page and after else None,
    )


def _cursor(score: float, pk: int) -> str:
    return f"{score!r}_{pk}"


def _position(cursor: str) -> tuple[float, int]:
    score, _, pk = cursor.partition("_")
    try:
        if math.isfinite(float(score)):
            return float(score), int(pk)
    except ValueError:
        pass
    raise Refusal("This cursor did not come from a list of candidates.")
