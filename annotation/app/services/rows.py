"""Giving each acrostic its one row of the team's dataset. Call these with the team locked."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import BooleanField, Exists, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.fields.json import KT

from annotation.app.models import SETTLED, DatasetRow, Entry, Item, ReleasedKey, Team
from annotation.app.services.labelling import update_outcomes
from annotation.identity import (
    Trace,
    TraceIndex,
    apart,
    likeness,
    senior,
    trace_of_label,
    trace_of_passage,
)
from annotation.splits import Member, assign_splits
from corpora.app.bulk import update_objects
from corpora.app.models import Corpus
from detection.app.models import Finding
from detection.evaluation.acrostid import page_title

_HAS_MARK = """EXISTS (SELECT FROM jsonb_array_elements_text(trace -> 'marks') AS mark
                       WHERE mark::bigint IN (SELECT unnest(%s::bigint[])))"""


def lock_team(team: Team) -> None:
    Team.objects.select_for_update(no_key=True).get(pk=team.pk)


def _rows(team: Team) -> QuerySet[DatasetRow]:
    return team.rows.annotate(  # type: ignore[no-redef]  # the model declares them, as they are also set
        taken_up=Exists(Item.objects.filter(row=OuterRef("pk"))),
        listed=Exists(Entry.objects.filter(row=OuterRef("pk"))),
    ).order_by("pk")


def _rows_on(team: Team, traces: Sequence[Trace]) -> QuerySet[DatasetRow]:
    """Those on the same pages."""
    pages = {trace["page"] for trace in traces}
    return _rows(team).annotate(page=KT("trace__page")).filter(page__in=pages)


def retitled_rows(team: Team, corpus: Corpus, traces: Sequence[Trace]) -> list[DatasetRow]:
    """Those that may be of the same texts, since the corpus has none under their titles."""
    marks = [mark for trace in traces for mark in trace["marks"]]
    rows = list(_rows(team).filter(RawSQL(_HAS_MARK, [marks], BooleanField())))
    if not rows:
        return []
    findings = Finding.objects.filter(corpus=corpus, present=True)
    pages = set(map(page_title, findings.values_list("document", flat=True).distinct()))
    return [row for row in rows if row.trace["page"] not in pages]


def give_items_rows(team: Team, corpus: Corpus, items: Sequence[Item]) -> None:
    """For candidates that are about to be saved, each with its finding at hand."""
    traces = [trace_of_passage(item.passage) for item in items]
    index = TraceIndex(_rows_on(team, traces))
    retitled = TraceIndex(retitled_rows(team, corpus, traces))
    taken_up = Item.objects.candidates().filter(campaign__team=team)
    # Findings are followed into new versions and readers, where even their page may be renamed.
    earlier = taken_up.filter(finding__lineage__in={item.real_finding.lineage for item in items})
    followed = dict(earlier.values_list("finding__lineage", "row"))
    new, retraced = [], []

    def join(at: int, strictly: bool) -> bool:
        item, trace = items[at], traces[at]
        if item.real_finding.lineage in followed:
            item.row_id = followed[item.real_finding.lineage]
        elif row := index.find(trace, strictly=strictly):
            if not row.taken_up:  # from now on the team's span is the row's
                row.trace, row.taken_up = trace, True
                retraced.append(row)
                index.add(row)
            item.row = row
        elif strictly:
            return False
        elif row := retitled.find_retitled(trace):
            item.row = row
        else:
            item.row = DatasetRow(team=team, key=f"finding-{item.finding_id}", trace=trace)
            new.append(item.row)
            item.row.taken_up = True
            index.add(item.row)
        return True

    _closest_first(len(items), join)
    _save_new(new)
    update_objects(DatasetRow, retraced, ["trace"])


def give_entries_rows(team: Team, entries: Sequence[Entry]) -> None:
    """For rows of AcrostID that are about to be saved, and have their keys already."""
    traces = [trace_of_label(entry.label) for entry in entries]
    index, new = TraceIndex(_rows_on(team, traces).filter(entry=None)), []

    def join(at: int, strictly: bool) -> bool:
        entry = entries[at]
        if row := index.find(traces[at], strictly=strictly, among=lambda row: not row.listed):
            entry.row, row.listed = row, True
        elif strictly:
            return False
        else:
            key = f"acrostid-{entry.language}-{entry.pk:09}"
            entry.row = DatasetRow(team=team, key=key, trace=traces[at])
            new.append(entry.row)
        return True

    _closest_first(len(entries), join)
    _save_new(new)


def _closest_first(count: int, join: Callable[[int, bool], bool]) -> None:
    """So that what is only a part of an acrostic never takes the row of the whole."""
    for at in [at for at in range(count) if not join(at, True)]:
        join(at, False)


def place_entries(team: Team, corpus: Corpus, entries: Sequence[Entry]) -> None:
    """Once located, a row of AcrostID may prove to be one of the team's, or not to be."""
    traces = [trace_of_passage(entry.passage) for entry in entries]
    rows = {row.pk: row for row in _rows_on(team, traces)}
    index, alone = TraceIndex(rows.values()), []
    retitled = TraceIndex(retitled_rows(team, corpus, traces))
    for entry, trace in zip(entries, traces, strict=True):
        row = rows.get(entry.row_id) or entry.row  # whose page a new reader may have renamed
        if not row.items.exists():
            row.trace = trace
            row.save(update_fields=["trace"])
            alone.append(entry)
        elif apart(trace, row.trace):
            # Its letters had misled: the page spells them twice.
            entry.row = DatasetRow(team=team, key=f"acrostid-{entry.finding_id}", trace=trace)
            row.listed = False
            _save_new([entry.row])
            entry.save(update_fields=["row"])
            alone.append(entry)

    def unlisted(row: DatasetRow) -> bool:
        return row.taken_up and not row.listed

    for entry in alone:
        own = DatasetRow.objects.get(pk=entry.row_id)
        same = index.find(own.trace, among=unlisted)
        if same := same or retitled.find_retitled(own.trace, among=unlisted):
            same.listed = _merge_entry(own, same)


def _merge_entry(own: DatasetRow, row: DatasetRow) -> bool:
    """Make one row of AcrostID's and the team's."""
    # A published id is given up only for the same acrostic, and not for a part of it.
    if len(_released(own, row)) == 2 and not likeness(own.trace, row.trace).same(strictly=True):
        return False
    _merge(own, row)
    return True


def join_merged_works(team: Team) -> None:
    """Two works may have been labelled apart, and their owner have since made them one."""
    items = Item.objects.candidates().filter(campaign__team=team)
    present = items.filter(finding__present=True)
    # Their lineages are joined only by the next scan.
    place = (f"finding__{name}" for name in ("work", "pattern", "letters", "cells"))
    for alike in (items.values("finding__lineage"), present.values(*place)):
        groups = alike.annotate(rows=ArrayAgg("row", distinct=True)).filter(rows__len__gt=1)
        for keys in groups.values_list("rows", flat=True):
            doubled = list(team.rows.filter(pk__in=keys).order_by("pk").select_for_update())
            # Each of AcrostID's rows keeps a row of its own.
            if len(doubled) > 1 and Entry.objects.filter(row__in=doubled).count() < 2:
                for other in doubled[1:]:
                    _merge(other, doubled[0])
                update_outcomes(doubled[0].items.all()[0])


def _released(*rows: DatasetRow) -> dict[str, list[int]]:
    """The numbers of the releases that have each key."""
    released = defaultdict(list)
    keys = ReleasedKey.objects.filter(release__team=rows[0].team_id, key__in=[r.key for r in rows])
    for key, number in keys.values_list("key", "release__number"):
        released[key].append(number)
    return released


def _merge(other: DatasetRow, row: DatasetRow) -> None:
    """Make `other` part of `row`, under the key that the world knows best."""
    released = _released(other, row)
    kept = other if senior([row.key, other.key], released) == other.key else row
    row.former_keys = sorted({*row.former_keys, *other.former_keys, *released} - {kept.key})
    row.key, row.split = kept.key, kept.split
    Entry.objects.filter(row=other).update(row=row)
    other.items.update(row=row)
    other.delete()
    row.save(update_fields=["key", "former_keys", "split"])


def settle_splits(team: Team) -> list[str]:
    """Give a split to each row that was never released. Returns the ids of those that leak."""
    works = defaultdict(list)
    for model in (Item.objects.filter(row__team=team), team.entries.all()):
        for key, work in model.exclude(finding__work=None).values_list("row__key", "finding__work"):
            works[key].append(work)
    released = Exists(ReleasedKey.objects.filter(release__team=team, key=OuterRef("key")))
    due = Q(outcome__in=SETTLED) | Exists(Entry.objects.filter(row=OuterRef("pk")))
    rows = team.rows.annotate(released=released, due=due).order_by("-released", "-due", "pk")
    splits = assign_splits(
        Member(key, split if is_released else "", trace, works.get(key, ()))
        for key, split, is_released, trace in rows.values_list(
            "key", "split", "released", "trace"
        ).iterator()
    )
    for split in set(splits.new.values()):
        keys = [key for key, given in splits.new.items() if given == split]
        team.rows.filter(key__in=keys).exclude(split=split).update(split=split)
    return splits.leaking


def _save_new(rows: Sequence[DatasetRow]) -> None:
    # A row whose campaign was deleted may be known by nothing but its key.
    DatasetRow.objects.bulk_create(
        rows,
        batch_size=1000,
        update_conflicts=True,
        unique_fields=["team", "key"],
        update_fields=["trace"],
    )
