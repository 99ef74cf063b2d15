"""Starting a scan. scan_shards, which loads the ranker, carries it out."""

import json
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from django.db import connection, transaction
from django.db.models import Count, QuerySet, Sum

from acrostica import __version__
from acrostica.accounts.models import User
from acrostica.errors import Refusal
from acrostica.parallel import cores
from acrostica.queue import task, workers_alive
from corpora.app.models import Corpus, Import, Status
from corpora.app.models.run import ACTIVE
from corpora.app.services.quota import check_quota
from corpora.app.services.runs import (
    TRIFLE,
    Busy,
    Progress,
    lock_corpus,
    queue_shards,
    run_to_its_end,
)
from corpora.app.services.scopes import check_scope, describe_scope, in_scope
from corpora.scope import Scope
from detection.app.models import Scan
from detection.app.models.scans import options_from
from detection.options import ScanOptions, check_options

# Each shard describes its own best results before most are dropped, so large shards are cheaper.
SHARD_BYTES = 40 << 20
UNDIVIDED = 4 << 20
PATIENCE = 3  # seconds for which a command leaves a scan to the workers, whose rankers are warm
MAX_TOP = 100_000


def check_scan_options(options: ScanOptions) -> None:
    check_options(options)
    if options.top > MAX_TOP:
        raise Refusal(f"A stored scan keeps at most {MAX_TOP:,} results.")


def start_scan(
    *, corpus: Corpus, user: User, options: ScanOptions | None = None, scope: Scope | None = None
) -> Scan:
    """Queue a scan of the current versions of the works in the scope, or of them all."""
    options, scope = options or ScanOptions(), scope or Scope()
    check_scan_options(options)
    check_scope(corpus, scope)
    check_quota(corpus, starting=True)
    return _queue(corpus.pk, user, options, scope)


def last_asked(corpus: Corpus) -> Scan | None:
    """The newest scan that has finished or still may, whose options the next one inherits."""
    return corpus.scans.filter(status__in=[*ACTIVE, Status.FINISHED]).order_by("pk").last()


def scan_after(run: Import) -> None:
    """Rank the whole corpus with what an import has brought, with its options or the last."""
    corpus = Corpus.objects.get(pk=run.corpus_id)
    last = last_asked(corpus)
    options = options_from(run.scan_options or (last.parameters if last else {}))
    wanted = (options, corpus.changes, __version__)
    if not last or (last.options, last.changes, last.software) != wanted:
        _queue(corpus.pk, run.started_by, options, Scope(), after_import=run)


def rank_again(pk: int, user: User | None) -> None:
    """Make the ranking follow its owner's changes. A run under way does so when it finishes."""
    corpus = lock_corpus(pk)
    last = last_asked(corpus)
    busy = any(runs.filter(status__in=ACTIVE).exists() for runs in (corpus.scans, corpus.imports))
    if last and last.changes != corpus.changes and corpus.work_count and not busy:
        _queue(pk, user, last.options, Scope())


@transaction.atomic
def _queue(pk: int, user: User | None, options: ScanOptions, scope: Scope, **fields: Any) -> Scan:
    corpus = lock_corpus(pk)
    if not corpus.work_count:
        raise Refusal("This corpus has no texts to scan yet.")
    works = in_scope(corpus.works.all(), scope)
    extent = {"work_count": corpus.work_count, "line_count": corpus.line_count}
    extent["total"] = corpus.size
    if scope:
        extent = works.aggregate(
            work_count=Count("pk"),
            line_count=Sum("version__line_count", default=0),
            total=Sum("version__size", default=0),
        )
    scan = Scan.objects.create(
        corpus=corpus,
        started_by=user,
        parameters=json.loads(json.dumps(asdict(options))),
        scope=scope.to_json(),
        scope_in_words=describe_scope(corpus, scope) if scope else "",
        software=__version__,
        changes=corpus.changes,
        **extent,
        **fields,
    )
    versions, parameters = works.values("version", "version__size").query.sql_with_params()
    # An even number of equal shards, so that two cores finish together.
    count = 2 * -(-scan.total // (2 * SHARD_BYTES)) if scan.total > UNDIVIDED else 1
    with connection.cursor() as cursor:  # no worker can start before this, so it stays in Postgres
        cursor.execute(
            f"""INSERT INTO detection_scanshard (run_id, versions, size, finished)
            SELECT %s, array_agg(id ORDER BY id), sum(size), false FROM (
                SELECT id, size, (sum(size) OVER (ORDER BY id))::bigint - size AS start
                FROM ({versions}) AS chosen (id, size)
            ) AS versions GROUP BY start / %s ORDER BY min(id)""",
            [scan.pk, *parameters, scan.total // count + 1],
        )
    plain = replace(options, language="") == ScanOptions()
    shards = list(scan.shards.only("size", "run").order_by("pk"))
    queue_shards(task("detection.scan_shard"), shards, heavy=not plain and scan.total > TRIFLE)
    return scan


def run_scan(scan: Scan, progress: Progress | None = None, workers: int | None = None) -> None:
    """Return when the scan has ended, doing whatever the workers, if any, leave undone."""
    help_from = time.monotonic() + PATIENCE * workers_alive()

    def work() -> Iterator[None]:
        if time.monotonic() < help_from:
            return
        waiting = list(
            scan.shards.filter(finished=False).order_by("pk").values_list("pk", flat=True)
        )
        if len(waiting) > 1 and not connection.in_atomic_block:
            threads = ThreadPoolExecutor(workers or cores())  # the kernels release the GIL
            try:
                yield from threads.map(_try_in_thread, waiting)
            finally:
                threads.shutdown(cancel_futures=True)
        else:
            yield from map(_try_shard, waiting or scan.shards.values_list("pk", flat=True)[:1])

    run_to_its_end(scan, work, progress)


def _try_shard(pk: int) -> None:
    from detection.app.services.scan_shards import scan_shard

    with suppress(Busy):
        scan_shard(pk)


def _try_in_thread(pk: int) -> None:
    try:
        _try_shard(pk)
    finally:
        connection.close()


@transaction.atomic
def delete_scan(scan: Scan) -> None:
    """Forget a ranking. Its findings keep their addresses."""
    corpus = lock_corpus(scan.corpus_id)
    remove_scans(corpus.scans.filter(pk=scan.pk))
    if last := corpus.scans.filter(status=Status.FINISHED).order_by("pk").last():
        corpus.scans.filter(pk=last.pk).update(latest=True)


def remove_scans(scans: QuerySet) -> None:
    """A worker locks its scan and then its shard, so the same order is kept here."""
    list(scans.select_for_update().order_by("pk").values_list("pk"))
    scans.only("pk").delete()
