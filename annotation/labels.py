"""A team's dataset as it stands: its AcrostID rows, then the findings that it has settled."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import F, Prefetch, Q, QuerySet

from annotation.consensus import consensus
from annotation.dataset import acrostid
from annotation.dataset.package import Labelled
from annotation.dataset.schema import VERDICTS, Row, allows_quotation, split_of, work_of
from annotation.models import Entry, Item, Seat, Team
from annotation.passages import Passage, describe
from annotation.services.acrostid import label_of
from detection.models import Finding

_HUMAN = ~Q(finding__generated=True)


def imported(team: Team) -> dict[str, list[acrostid.Label]]:
    labels = defaultdict(list)
    for entry in team.entries.defer("passage"):
        labels[entry.language].append(label_of(entry))
    return labels


def labelled(team: Team) -> Iterator[Labelled]:
    """In order of id, a few hundred in memory at a time."""
    listed = team.entries.exclude(finding=None).values("finding")
    judged = {item.finding_id: item for item in _settled(team).filter(finding__in=listed)}
    for entry in team.entries.select_related("finding").iterator(500):
        yield _from_entry(team, entry, judged.pop(entry.finding_id, None))
    for item in _settled(team).exclude(finding__in=listed).iterator(500):
        yield _from_item(team, item)


def _settled(team: Team) -> QuerySet[Item]:
    """For each finding, the item of the latest campaign to settle it."""
    items = Item.objects.settled().filter(_HUMAN, campaign__team=team)
    latest = items.order_by("finding", F("campaign").desc()).distinct("finding").values("pk")
    seats = Seat.objects.exclude(verdict=None).select_related("verdict").order_by("verdict")
    return (
        Item.objects.filter(pk__in=latest)
        .select_related("finding", "decision")
        .defer("finding__quotation", "finding__cells")
        .prefetch_related(Prefetch("seats", seats, to_attr="filled"))
        .order_by("finding")
    )


def _place(finding: Finding, passage: Passage, first: Any = None, last: Any = None) -> Row:
    return describe(passage, first, last, quoted=allows_quotation(finding.licence)) | {
        "work": finding.title,
        "split": split_of(finding.title),
        "author": finding.author,
        "date": finding.date,
        "urn": finding.urn,
        "licence": finding.licence,
    }


def _from_item(team: Team, item: Any) -> Labelled:
    verdicts = [seat.verdict for seat in item.filled]
    label = item.decision or consensus(verdicts)
    row = _place(item.finding, item.passage, label.first_line, label.last_line)
    row |= {
        "id": f"finding-{item.finding_id}",
        "label": label.judgement,
        "basis": "adjudicated" if item.decision else "unanimous",
        "reading": label.reading
        or (row["letters"] if label.first_line else item.passage["reading"]),
        "types": label.types,
        "score": round(item.score, 3),
        "reason": item.decision and item.decision.reason,
    }
    names = [column.name for column in VERDICTS[2:]]
    judged = [
        {"annotator": team.pseudonym(verdict.scholar_id)} | {n: getattr(verdict, n) for n in names}
        for verdict in verdicts
    ]
    return row, sorted(judged, key=lambda verdict: verdict["annotator"])


def _from_entry(team: Team, entry: Entry, item: Item | None) -> Labelled:
    """Where the team has judged the same finding, its label and span stand."""
    row: Row = {
        "label": "accidental" if "n" in entry.types else "intentional",
        "basis": "acrostid",
        "work": work_of(entry.page),
        "split": split_of(entry.page),
        "document": entry.page,
        "letters": entry.acrostic,
        "reading": entry.acrostic,
    }
    verdicts: list[Row] = []
    if item:
        row, verdicts = _from_item(team, item)
    elif entry.finding and not entry.finding.generated:
        row |= _place(entry.finding, entry.passage)
    return row | {
        "id": f"acrostid-{entry.language}-{entry.position:06}",
        "language": row.get("language") or entry.language,
        "types": entry.types,
        "credit": acrostid.CREDIT,
    }, verdicts
