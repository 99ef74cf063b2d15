"""Carrying out an import, a shard at a time. Any step may be repeated after a crash."""

import sys
import threading
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from django.db import IntegrityError, OperationalError, transaction
from django.db.models import F
from psycopg.errors import DeadlockDetected, UniqueViolation

from acrostica.parallel import map_in_order
from acrostica.scratch import scratch_folder
from corpora.app.models import Import, ImportShard, Status
from corpora.app.services.authors import merge_evident_variants
from corpora.app.services.gathering import gathered
from corpora.app.services.imports import NOTHING_READ, SHARD_BYTES, plan, reported
from corpora.app.services.quota import check_quota, largest_work
from corpora.app.services.runs import (
    Busy,
    advance,
    end,
    lock_corpus,
    run_to_its_end,
    working_on,
)
from corpora.app.services.sources import drop_unused_parts, restore_files
from corpora.app.services.storing import Tally, store_packed
from corpora.app.services.wikis import absorb_works
from corpora.reading import Progress, map_sources
from corpora.source import Report
from corpora.text.packing import PackedWork, pack_readings

FORKS = sys.platform == "linux"  # a process that starts afresh would have to set Django up
LARGE = 2 * SHARD_BYTES  # a dump or file above this is read on every core


def run_import(run: Import, progress: Progress | None = None, processes: int | None = None) -> None:
    """Carry out an import here and now, together with any workers that are running."""

    def attempt(pk: int) -> None:
        with suppress(Busy):
            import_shard(pk, processes, progress)

    def work() -> Iterator[None]:
        waiting = run.shards.filter(finished=False).order_by("pk").values_list("pk", flat=True)
        small = list(waiting.filter(size__lte=LARGE, gathers=False))
        large = sorted(set(waiting) - set(small))
        yield from map_in_order(attempt, small, workers=processes if FORKS else 1, fork=True)
        yield from map(attempt, large)
        _finish(run)

    run_to_its_end(run, work, progress)


def import_shard(pk: int, processes: int | None = None, progress: Progress | None = None) -> None:
    shard = (
        ImportShard.objects.select_related("run__corpus__owner", "original__run")
        .filter(pk=pk)
        .first()
    )
    if not shard or not shard.run.active:
        return
    with working_on(shard), scratch_folder() as scratch:
        if ImportShard.objects.filter(pk=pk, finished=False).exists():
            advance(shard.run)
            if shard.gathers:
                _gather(shard, scratch, progress)
            else:
                _read(shard, scratch, processes if shard.size > LARGE else 1)
        _finish(shard.run)


def _gather(shard: ImportShard, scratch: Path, progress: Progress | None) -> None:
    run, report = shard.run, Report()
    files = gathered(shard, scratch, report, progress)
    with transaction.atomic():
        shard.files.all().delete()
        ImportShard.objects.filter(pk=shard.pk).update(finished=True, size=0)
        plan(run, files, report)
    with transaction.atomic():
        drop_unused_parts(run.corpus_id)  # of archives, whose members are now kept


def _read(shard: ImportShard, scratch: Path, processes: int | None) -> None:
    report, deleted = Report(), 0
    shard.refresh_from_db(fields=["done"])

    def progress(done: int, total: int) -> None:
        _mark(shard, shard.size * done // max(total, 1))

    batches: Any = map_sources(
        restore_files(shard, scratch),
        pack_readings,
        report,
        language=(shard.original or shard).run.language,
        workers=processes,
        progress=progress,
        fork=threading.active_count() == 1,
    )
    largest = largest_work(shard.run.corpus.owner)
    with closing(batches):
        for works in batches:
            for work in (work for work in works if work.size > largest):
                report.fail(
                    work.description["key"],
                    f"“{work.description['title']}” has more than the {largest / 2**20:.3g} MB of "
                    "text that one work may have here. Divide it into several files.",
                )
            tally = _store(shard, [work for work in works if work.size <= largest])
            deleted += tally.deleted
            for work in tally.clashes:
                key, title = work.description["key"], work.description["title"]
                report.fail(
                    key, f"“{title}” was left out: this import has another work of its name."
                )
    if deleted:
        report.warnings.append(f"Works left out because you have deleted them: {deleted:,}.")
    fields = reported(report)
    with transaction.atomic():
        dumps = shard.files.exclude(wiki="")
        if not shard.original and (dump := dumps.first()):
            absorb_works(shard, dump.wiki)
            # Later imports are not to fail on a damaged dump of this one.
            dumps.filter(name__in=[name for name, _ in report.failed]).update(wiki="")
        _mark(shard, shard.size)
        advance(shard.run, failed=F("failed") + fields["failed"])
        ImportShard.objects.filter(pk=shard.pk).update(finished=True, report=fields["report"])


def _store(shard: ImportShard, works: list[PackedWork]) -> Tally:
    run = shard.run
    while True:
        try:
            with transaction.atomic():
                tally = store_packed(run.corpus_id, works, shard)
                check_quota(run.corpus)
                advance(
                    run,
                    created=F("created") + tally.created,
                    updated=F("updated") + tally.updated,
                    unchanged=F("unchanged") + tally.unchanged,
                )
                return tally
        except (IntegrityError, OperationalError) as error:
            # Another job stored one of these keys meanwhile; the next attempt will see it.
            if not isinstance(error.__cause__, UniqueViolation | DeadlockDetected):
                raise


def _mark(shard: ImportShard, done: int) -> None:
    if done > shard.done:
        with transaction.atomic():
            advance(shard.run, done=F("done") + done - shard.done)
            ImportShard.objects.filter(pk=shard.pk).update(done=done)
        shard.done = done


@transaction.atomic
def _finish(run: Import) -> None:
    if run.shards.filter(finished=False).exists():
        return
    merge_evident_variants(run)
    lock_corpus(run.corpus_id)
    run.refresh_from_db()
    report = Report.from_json(run.report)
    for found in run.shards.order_by("pk").values_list("report", flat=True):
        report.merge(Report.from_json(found))
    if run.created + run.updated + run.unchanged:
        end(run, Status.FINISHED, **reported(report))
    else:
        end(run, Status.FAILED, NOTHING_READ, **reported(report))
