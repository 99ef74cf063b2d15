"""Queued work on scans and findings. The services queue these jobs, so are imported late."""

from acrostica.queue import BULK, app
from corpora.services.runs import RETRY


@app.task(queue=BULK, retry=RETRY)
def scan_shard(shard: int) -> None:
    from detection.services import scans

    scans.scan_shard(shard)


@app.task(queue=BULK, retry=RETRY)
def follow_findings(corpus: int) -> None:
    from django.db import transaction

    from corpora.models import Corpus
    from detection.services import findings

    with transaction.atomic():
        for locked in Corpus.objects.select_for_update(no_key=True).filter(pk=corpus):
            findings.follow_findings(locked)
