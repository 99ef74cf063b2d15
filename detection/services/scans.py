"""Scans of stored corpora: ranked in shards, anywhere, and merged by score."""

import json
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from django.db import connection, transaction
from django.db.models import F

from acrostica import __version__
from acrostica.errors import Refusal
from acrostica.queue import workers_alive
from corpora.bulk import copy_objects, fetch, storable
from corpora.models import Corpus, Import, Status, Work
from corpora.parallel import cores
from corpora.reading import Progress
from corpora.services.runs import (
    Busy,
    advance,
    end,
    lock_corpus,
    queue_shards,
    see_through,
    still_active,
    working_on,
)
from corpora.services.storing import stored_key
from corpora.services.texts import batched_by_size, load_works
from detection import jobs
from detection.models import Candidate, Scan, ScanShard
from detection.models.scans import options_from
from detection.options import ScanOptions
from detection.services.findings import Mover, findings_for, follow_findings, span_of

# Each shard describes its own best results before most are dropped, so large shards are cheaper.
SHARD_BYTES = 40 << 20
UNDIVIDED = 4 << 20
PATIENCE = 3  # seconds for which a command leaves a scan to the workers, whose rankers are warm
MAX_TOP = 100_000
MERGED_AT_ONCE = 8


def check_scan_options(options: ScanOptions) -> None:
    from detection.ranking import check_options

    check_options(options)
    if options.top > MAX_TOP:
        raise Refusal(f"A stored scan keeps at most {MAX_TOP:,} results.")


def start_scan(*, corpus: Corpus, user: Any, options: ScanOptions | None = None) -> Scan:
    """Queue a scan of the corpus's current versions."""
    options = options or ScanOptions()
    check_scan_options(options)
    return _queue(corpus.pk, user, options)


def scan_after(run: Import) -> None:
    """Rank what an import has brought, with its options or else those used last."""
    corpus = Corpus.objects.get(pk=run.corpus_id)
    latest = corpus.scans.filter(latest=True).first()
    options = options_from(run.scan_options or (latest.parameters if latest else {}))
    wanted = (options, corpus.changes, __version__)
    if not latest or (latest.options, latest.changes, latest.software) != wanted:
        _queue(corpus.pk, run.started_by, options, after_import=run)


@transaction.atomic
def _queue(pk: int, user: Any, options: ScanOptions, **fields: Any) -> Scan:
    corpus = lock_corpus(pk)
    if not corpus.work_count:
        raise Refusal("This corpus has no texts to scan yet.")
    scan = Scan.objects.create(
        corpus=corpus,
        started_by=user,
        parameters=json.loads(json.dumps(asdict(options))),
        software=__version__,
        changes=corpus.changes,
        work_count=corpus.work_count,
        line_count=corpus.line_count,
        total=corpus.size,
        **fields,
    )
    [(versions, sizes)] = fetch(
        "SELECT array_agg(v.id ORDER BY v.id), array_agg(v.size ORDER BY v.id)"
        " FROM corpora_work w JOIN corpora_version v ON v.id = w.version_id WHERE w.corpus_id = %s",
        [pk],
    )
    # An even number of equal shards, so that two cores finish together.
    count = 2 * -(-corpus.size // (2 * SHARD_BYTES)) if corpus.size > UNDIVIDED else 1
    shards = [
        ScanShard.objects.create(run=scan, versions=batch, size=size)
        for batch, size in batched_by_size(
            zip(versions, sizes, strict=True), corpus.size / count + 1
        )
    ]
    queue_shards(jobs.scan_shard, shards)
    return scan


def run_scan(scan: Scan, progress: Progress | None = None) -> None:
    """Return when the scan has ended, doing whatever the workers, if any, leave undone."""
    help_from = time.monotonic() + PATIENCE * workers_alive()

    def work() -> Iterator[None]:
        if time.monotonic() < help_from:
            return
        waiting = list(
            scan.shards.filter(finished=False).order_by("pk").values_list("pk", flat=True)
        )
        if len(waiting) > 1 and not connection.in_atomic_block:
            threads = ThreadPoolExecutor(cores())  # the kernels release the GIL
            try:
                yield from threads.map(_try_in_thread, waiting)
            finally:
                threads.shutdown(cancel_futures=True)
        else:
            yield from map(_try_shard, waiting or scan.shards.values_list("pk", flat=True)[:1])

    see_through(scan, work, progress)


def _try_shard(pk: int) -> None:
    with suppress(Busy):
        scan_shard(pk)


def _try_in_thread(pk: int) -> None:
    try:
        _try_shard(pk)
    finally:
        connection.close()


def scan_shard(pk: int) -> None:
    """Do what is due for one shard, and finish the scan if it is the last."""
    from detection.ranking import Ranker, count_initials

    shard = ScanShard.objects.select_related("run").defer("ranking").filter(pk=pk).first()
    if not shard or not shard.run.active:
        return
    scan, row = shard.run, ScanShard.objects.filter(pk=pk)
    with working_on(shard):
        advance(scan)
        if scan.options.method == "paper" and scan.initials is None:
            if row.filter(initials=None).exists():
                works = list(load_works(shard.versions).values())
                row.update(initials=count_initials(works, scan.options))
            _end_first_pass(scan)
            return
        if row.filter(finished=False).exists():
            initials = {"initials": Counter(scan.initials)} if scan.initials is not None else {}
            ranker = Ranker(scan.options, scan.total, **initials)
            ranking = ranker.rank(list(load_works(shard.versions).values()))
            with transaction.atomic():
                advance(scan, done=F("done") + shard.size)
                if not row.filter(finished=False).update(finished=True, ranking=_dump(ranking)):
                    transaction.set_rollback(True)
        if not scan.shards.filter(finished=False).exists():
            _finish(scan)


@transaction.atomic
def _end_first_pass(scan: Scan) -> None:
    """The paper's method weighs letters by their counts in the whole corpus."""
    if not scan.shards.filter(initials=None).exists():
        initials: Counter[str] = Counter()
        for counts in scan.shards.values_list("initials", flat=True):
            initials.update(counts)
        if still_active(scan).filter(initials=None).update(initials=initials):
            queue_shards(jobs.scan_shard, list(scan.shards.only("size").order_by("pk")))


def _dump(ranking: Any) -> bytes:
    return json.dumps(ranking.to_json()).encode()


def _merged(scan: Scan) -> Any:
    from detection.ranking import Ranking, merge

    rankings: list[Any] = []
    for pk in scan.shards.order_by("pk").values_list("pk", flat=True):
        [(stored,)] = fetch("SELECT ranking FROM detection_scanshard WHERE id = %s", [pk])
        rankings.append(Ranking.from_json(json.loads(stored)))
        if len(rankings) == MERGED_AT_ONCE:
            rankings = [merge(rankings, scan.options.top)]
    return merge(rankings, scan.options.top)


def _finish(scan: Scan) -> None:
    ranking = _merged(scan)
    with transaction.atomic():
        corpus = lock_corpus(scan.corpus_id)
        if not still_active(scan).exists():
            return
        follow_findings(corpus)
        placed = list(_place(ranking.acrostics, scan, corpus))
        findings = findings_for(corpus, [(work, span) for _, work, span in placed])
        copy_objects(
            Candidate,
            (
                Candidate(
                    scan_id=scan.pk,
                    finding_id=finding.pk,
                    rank=rank,
                    score=acrostic.score,
                    expected_by_chance=acrostic.expected_by_chance,
                    language=acrostic.language,
                    evidence=acrostic.evidence,
                    notes=list(map(storable, acrostic.notes)),
                    **span,
                )
                for rank, ((acrostic, _, span), finding) in enumerate(
                    zip(placed, findings, strict=True), 1
                )
            ),
        )
        latest = not corpus.scans.filter(latest=True, pk__gt=scan.pk).exists()
        if latest:
            corpus.scans.filter(latest=True).update(latest=False)
        end(
            scan,
            Status.FINISHED,
            latest=latest,
            candidate_count=len(placed),
            model_hashes=ranking.models,
            warnings=list(map(storable, ranking.warnings)),
            unranked=Counter(ranking.unranked.values()),
            curve=[list(map(float, point)) for point in ranking.chance.curve()],
        )


def _place(acrostics: list[Any], scan: Scan, corpus: Corpus) -> Iterator[tuple[Any, Work, Any]]:
    """Each acrostic with its work and its span in the work's current version."""
    keys = {stored_key(acrostic.work) for acrostic in acrostics}
    works = {work.key: work for work in corpus.works.filter(key__in=keys)}
    scanned = {}
    if corpus.changes != scan.changes:  # an import has overtaken the scan
        scanned = dict(
            fetch(
                "SELECT work_id, id FROM corpora_version WHERE work_id = ANY(%b::bigint[])"
                " AND id IN (SELECT unnest(versions) FROM detection_scanshard WHERE run_id = %s)",
                [[work.pk for work in works.values()], scan.pk],
            )
        )
    mover = lru_cache(8)(Mover)
    for acrostic in acrostics:
        work = works[stored_key(acrostic.work)]
        version = scanned.get(work.pk, work.version_id)
        span = span_of(acrostic, version)
        if version == work.version_id:
            yield acrostic, work, span
        elif moved := mover(version, work.version_id).move(span):
            yield acrostic, work, moved


@transaction.atomic
def delete_scan(scan: Scan) -> None:
    """Forget a ranking. Its findings keep their addresses."""
    corpus = lock_corpus(scan.corpus_id)
    scan.delete()
    if last := corpus.scans.filter(status=Status.FINISHED).order_by("pk").last():
        corpus.scans.filter(pk=last.pk).update(latest=True)
