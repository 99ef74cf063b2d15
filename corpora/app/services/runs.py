"""How imports and scans are shared out among workers, and how they end.

A run's shards are rows. Any process may work on one while it holds the shard's advisory lock,
which Postgres releases when that process dies. Row locks are taken corpus first, run second.
"""

import errno
import logging
import os
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from django.db import IntegrityError, InterfaceError, OperationalError, connection, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from procrastinate import JobContext, RetryDecision, RetryStrategy
from procrastinate.contrib.django.django_connector import DjangoConnector
from procrastinate.contrib.django.models import ProcrastinateJob
from procrastinate.exceptions import ConnectorException
from procrastinate.jobs import Job
from procrastinate.manager import JobManager
from procrastinate.tasks import Task
from psycopg.errors import DiskFull

from acrostica.errors import Refusal
from acrostica.queue import BULK, LONG, QUICK
from corpora.app import signals
from corpora.app.bulk import fetch, freshen_statistics, storable
from corpora.app.models import Corpus, Import, Run, Status
from corpora.app.models.run import ACTIVE
from corpora.app.services.quota import check_quota, forget_size

TRIFLE = 64 << 10  # bytes that are quickly worked through with any options
SMALL = 2 << 20  # bytes: a run below this never waits behind a large one
HUGE = 64 << 20  # bytes: a job above this may hold up other runs for minutes
PASSING = (OperationalError, InterfaceError, ConnectorException)  # may be: see is_passing

Progress = Callable[[int, int], None]

logger = logging.getLogger(__name__)

if hasattr(os, "register_at_fork"):  # a forked reader must not speak on its parent's connection
    os.register_at_fork(after_in_child=lambda: setattr(connection, "connection", None))


class Stopped(Exception):
    """The run was cancelled, or has failed elsewhere."""


class Busy(Exception):
    """Another process is working on the shard."""


def is_passing(error: BaseException | None) -> bool:
    """Whether trying again may help, as after a restart or a deadlock but not a timeout."""
    if not isinstance(error, PASSING):
        return False
    state = getattr(error.__cause__, "sqlstate", None)  # a lost connection has none
    return not state or state.startswith(("08", "40", "53300", "57P"))


class _WhilePassing(RetryStrategy):
    def get_retry_decision(self, *, exception: BaseException, job: Job) -> RetryDecision | None:
        decision = super().get_retry_decision(exception=exception, job=job)
        if not decision or (isinstance(exception, PASSING) and not is_passing(exception)):
            return None
        logger.warning("The job %s will be tried again after: %s", job.task_name, exception)
        return decision


RETRY = _WhilePassing(wait=3, retry_exceptions=PASSING)
RETRY_PURGE = _WhilePassing(wait=10, retry_exceptions=[IntegrityError, *PASSING])


def as_job(work: Callable[[int], None], context: JobContext, shard: int) -> None:
    """Work on a shard. If a command holds it, look again later, in case that one dies."""
    try:
        work(shard)
    except Busy:
        job = context.job
        later: Any = {"queue": job.queue, "priority": job.priority, "schedule_in": {"seconds": 3}}
        enqueue(context.task, {"shard": shard}, **later)


def fail_abandoned(task: Task, shards: QuerySet) -> None:
    """End the runs whose jobs the queue has given up, so that none seems to run for ever."""
    failed = ProcrastinateJob.objects.filter(task_name=task.name, status="failed")
    abandoned = [arguments["shard"] for arguments in failed.values_list("args", flat=True)]
    for shard in shards.filter(pk__in=abandoned):
        end(shard.run, Status.FAILED, "It kept stopping its worker, perhaps for want of memory.")


def enqueue(task: Task, arguments: dict[str, int], **options: Any) -> None:
    """Queue a job within Django's transaction, so that it starts only once its rows are there.

    Inside a worker, `task.defer` would use the worker's own connection and commit at once.
    """
    job = task.configure(**options).make_new_job(**arguments)
    JobManager(DjangoConnector()).defer_job(job)


def queue_shards(task: Task, shards: list[Any], *, heavy: bool = False) -> None:
    if shards:
        queue_run(task, shards[0].run, {shard.pk: shard.size for shard in shards}, heavy=heavy)


def queue_run(task: Task, run: Run, sizes: dict[int, int], *, heavy: bool = False) -> None:
    """Queue a job for each shard, so that runs take turns and so do users.

    A small run goes to the quick queue, unless it is `heavy` for its size or its user has another
    under way. So nobody can fill that queue.
    """
    others = _other_totals(run)
    # A lock on the jobs would do, but each then waits a second for the worker's next look.
    quick = not heavy and sum(sizes.values()) < SMALL <= min(others, default=SMALL)
    for turn, (shard, size) in enumerate(sizes.items(), len(others)):
        enqueue(task, {"shard": shard}, queue=QUICK if quick else queue_for(size), priority=-turn)


def _other_totals(run: Run) -> list[int]:
    """Of the other runs that its user has under way."""
    return [
        total
        for kind in Run.__subclasses__()
        for pk, total in kind.objects.filter(
            started_by=run.started_by_id, status__in=ACTIVE
        ).values_list("pk", "total")
        if (kind, pk) != (type(run), run.pk)
    ]


def queue_for(size: int) -> str:
    """Of a job that works through so many bytes without a pause."""
    return LONG if size > HUGE else BULK


def lock_corpus(corpus: int) -> Corpus:
    locked = Corpus.objects.select_for_update(no_key=True).filter(pk=corpus, deleting=False).first()
    if not locked:
        raise Refusal("The corpus has been deleted.")
    return locked


def still_active(run: Run) -> QuerySet:
    return type(run).objects.filter(pk=run.pk, status__in=ACTIVE)


def advance(run: Run, **changes: Any) -> None:
    """Record progress. Raising undoes the transaction, so nothing is stored after a cancel."""
    if not still_active(run).update(status=Status.RUNNING, **changes):
        raise Stopped


@transaction.atomic
def end(run: Run, status: Status, error: str = "", **results: Any) -> bool:
    """End a run, unless it has ended already."""
    Corpus.objects.select_for_update(no_key=True).filter(pk=run.corpus_id).first()
    ended = still_active(run).update(status=status, error=storable(error), ended=Now(), **results)
    run.refresh_from_db()
    if ended:
        freshen_statistics()
        signals.run_ended.send(type(run), run=run)
        forget_size(run.corpus_id)
        # An import has met the quota batch by batch, and what it has stored stays.
        if status == Status.FINISHED and not isinstance(run, Import):
            check_quota(run.corpus)
    return bool(ended)


def cancel(run: Run) -> None:
    """Stop an import or scan. The works that an import has already stored whole are kept."""
    end(run, Status.CANCELLED)


def run_to_its_end(run: Run, work: Callable[[], Iterable[None]], progress: Progress | None) -> None:
    """Repeat `work`, which yields after each step, until the run has ended. Ctrl-C cancels it."""

    def look() -> bool:
        # The ORM would take a tenth of a core from the workers.
        query = f"SELECT status, done, total FROM {run._meta.db_table} WHERE id = %s"
        if not (rows := fetch(query, [run.pk])):
            raise Refusal(f"The {run._meta.verbose_name} has been deleted.")
        run.status, run.done, run.total = rows[0]
        if progress and run.total:
            progress(run.done, run.total)
        return run.active

    try:
        while look():
            if all(look() for _ in work()) and look():
                time.sleep(0.02)  # the rest is in other hands
    except KeyboardInterrupt:
        connection.close()  # it may have been left in the middle of a statement
        cancel(run)
        raise
    run.refresh_from_db()


@contextmanager
def working_on(shard: Any) -> Iterator[None]:
    """Hold a shard, and turn whatever goes wrong for good into the failure of its run."""
    lock = [shard._meta.db_table, shard.pk % 2**31]
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(hashtext(%s), %s::int)", lock)
        if not cursor.fetchone()[0]:
            raise Busy
    session = connection.connection
    try:
        with refusing_a_full_disk():
            yield
    except Stopped:
        pass
    except Exception as error:
        if not still_active(shard.run).exists():
            return  # cancelled or deleted from under us
        if is_passing(error):
            raise
        cause = _cause(error)
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = 0")
            end(shard.run, Status.FAILED, cause)
    finally:
        with suppress(psycopg.Error):  # a lost session has let go already
            session.execute("SELECT pg_advisory_unlock(hashtext(%s), %s::int)", lock)


@contextmanager
def refusing_a_full_disk() -> Iterator[None]:
    try:
        yield
    except OperationalError as error:
        if isinstance(error.__cause__, DiskFull):
            raise Refusal("The database's disk is full. Make room and start again.") from error
        raise
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise Refusal("The temporary folder is full. Make room and start again.") from error
        raise


def _cause(error: Exception) -> str:
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, MemoryError | BrokenExecutor):
        return "A process was killed, or ran out of memory. Start again to do the rest."
    logger.exception("A job failed")
    if isinstance(error, PASSING):
        said = str(error.__cause__ or error).partition("\n")[0]
        return f"The database refused it: {said}."
    return f"An internal error ({type(error).__name__}) stopped it; the server's log has details."
