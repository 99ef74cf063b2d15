"""Queued work on corpora. The services are imported late because they queue these jobs."""

from django.db import IntegrityError
from procrastinate import RetryStrategy

from acrostica.queue import BULK, app
from corpora.services.runs import PASSING, RETRY


@app.task(queue=BULK, retry=RETRY)
def import_shard(shard: int) -> None:
    from corpora.services import importing

    importing.import_shard(shard)


@app.task(queue=BULK, retry=RetryStrategy(wait=10, retry_exceptions=[IntegrityError, *PASSING]))
def purge_corpus(corpus: int) -> None:
    from corpora.services import corpora

    corpora.purge_corpus(corpus)
