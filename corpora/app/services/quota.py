"""Keeps one user from filling the disk or the queue of a shared site.

A corpus counts with every row that belongs to it, in any app, or with its text unpacked if that
is more. The rows are measured anew after each run, and estimated while an import adds them.
"""

import math
from collections.abc import Iterator

from django.conf import settings
from django.db import models, transaction
from django.db.models import F, Func, Sum

from acrostica.accounts.models import User
from acrostica.errors import Refusal
from corpora.app.models import Chunk, Corpus, ImportShard, Run, StoredDocument, StoredWork, Version
from corpora.app.models.run import ACTIVE

MOST_RUNS = 20
LARGEST_WORK = 32 << 20  # bytes of text: jobs and pages hold a work whole, with arrays beside it
ROW = 100  # bytes: a row's header, and its entries in indexes


def check_quota(
    corpus: Corpus, *, starting: bool = False, measure: bool = False, wanted: int = 0
) -> None:
    """Refuse, and so undo, what takes the corpus's owner past their share.

    `measure` after adding rows to it; `wanted` bytes are yet to be added.
    """
    owner = corpus.owner
    if owner.is_superuser:
        return
    if room_for(owner, wanted, changed=corpus.pk if measure else None) < wanted:
        raise Refusal(over_quota())
    if starting:
        runs = (kind.objects.filter(started_by=owner) for kind in Run.__subclasses__())
        if sum(some.filter(status__in=ACTIVE).count() for some in runs) >= MOST_RUNS:
            raise Refusal(f"You have {MOST_RUNS} imports and scans under way; wait, or cancel one.")


def largest_work(owner: User) -> float:
    return math.inf if owner.is_superuser else LARGEST_WORK


def over_quota() -> str:
    share = f"{settings.USER_QUOTA / 2**30:.3g} GB"
    if settings.USER_QUOTA < 2**30:
        share = f"{settings.USER_QUOTA / 2**20:.3g} MB"
    return (
        f"Your texts, with their sources, versions, scans and indexes, would exceed your {share}. "
        "Delete a scan, a work or a corpus, or ask the site's owner for more."
    )


def room_for(owner: User, wanted: float = 0, changed: int | None = None) -> float:
    """How many more bytes a user may store. Under `wanted`, what was deleted is looked for."""
    if owner.is_superuser:
        return math.inf
    corpora = list(Corpus.objects.editable_by(owner).values_list("pk", "size", "stored"))
    used = sum(
        max(size, _measure(pk) if stored is None or pk == changed else stored)
        for pk, size, stored in corpora
    )
    if settings.USER_QUOTA - used < wanted:
        used = sum(max(size, _measure(pk)) for pk, size, _ in corpora)
    return float(settings.USER_QUOTA - used)


def charge(corpus: int, size: int, rows: int) -> None:
    Corpus.objects.filter(pk=corpus).update(stored=F("stored") + size + rows * 2 * ROW)


def forget_size(corpus: int) -> None:
    """So that it is measured when next it matters."""
    Corpus.objects.filter(pk=corpus).update(stored=None)


def _measure(corpus: int) -> int:
    total = 0
    for model, path in _belongings():
        size = sum(
            (_Size(field.attname) for field in model._meta.concrete_fields), models.Value(ROW)
        )
        rows = model._base_manager.filter(**{path: corpus})
        total += rows.aggregate(bytes=Sum(size, default=0))["bytes"]
    # Afterwards, so that a mere look at the quota holds no lock.
    transaction.on_commit(lambda: Corpus.objects.filter(pk=corpus).update(stored=total))
    return total


class _Size(Func):
    """Of a value as it is stored, which Postgres knows without fetching it."""

    template = "coalesce(pg_column_size(%(expressions)s), 0)"
    output_field = models.IntegerField()


def _belongings() -> Iterator[tuple[type[models.Model], str]]:
    """Each table that refers to a corpus, a run, a shard or a work, with its way to the corpus."""
    ways: dict[type[models.Model], str] = {Corpus: ""}
    ways |= dict.fromkeys(Run.__subclasses__(), "__corpus")
    ways |= {StoredWork: "__corpus", ImportShard: "__run__corpus"}
    found = {Chunk: "version__work__corpus", StoredDocument: "version__work__corpus"}
    found[Version] = "work__corpus"
    for parent, way in ways.items():
        for relation in parent._meta.get_fields(include_hidden=True):
            if isinstance(relation, models.ManyToOneRel):
                found.setdefault(relation.field.model, relation.field.name + way)
    yield from found.items()
