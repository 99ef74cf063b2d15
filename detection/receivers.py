"""Keeps scans and findings in step with their corpus.

The services are imported late, so that a command which needs none of them starts sooner.
"""

from typing import Any

from django.dispatch import receiver

from corpora import signals
from corpora.bulk import erase
from corpora.models import DESCRIPTION, Corpus, Import, Status, Work
from corpora.services.runs import enqueue
from detection.models import Scan
from detection.services.titles import retitle
from detection.signals import findings_added


@receiver(signals.run_ended, sender=Import)
def _import_ended(run: Import, **_: Any) -> None:
    from detection import jobs
    from detection.services.scans import scan_after

    if run.status == Status.FINISHED:
        scan_after(run)
    if run.updated:  # even if no scan follows, or it is cancelled
        enqueue(jobs.follow_findings, {"corpus": run.corpus_id}, priority=-1000)


@receiver(signals.run_ended, sender=Scan)
def _scan_ended(run: Scan, **_: Any) -> None:
    erase(run.shards.all())
    retitle(Work.objects.filter(pk__in=run.corpus.findings.values("work")))


@receiver(signals.corpus_edited)
def _corpus_edited(corpus: Corpus, **_: Any) -> None:
    from detection.services.findings import describe_corpus

    describe_corpus(corpus)


@receiver(signals.work_edited)
def _work_edited(work: Work, **_: Any) -> None:
    description = {name: getattr(work, name) for name in DESCRIPTION}
    work.findings.update(**description | {"licence": work.licence or work.corpus.licence})
    retitle(Work.objects.filter(pk=work.pk))
    findings_added.send(Work, findings=work.findings.all())  # claims are matched by title


@receiver(signals.work_absorbed)
def _work_absorbed(work: Work, heirs: dict[str, int], **_: Any) -> None:
    for document in set(work.findings.values_list("document", flat=True)):
        work.findings.filter(document=document).update(
            work=heirs.get(document, min(heirs.values()))
        )


@receiver(signals.corpus_deleted)
def _corpus_deleted(corpus: Corpus, **_: Any) -> None:
    from detection.services.findings import release_findings

    corpus.scans.only("pk").delete()
    release_findings(corpus)


@receiver(findings_added)
def _findings_added(findings: Any, **_: Any) -> None:
    from detection.services.claims import link_findings

    link_findings(findings)


@receiver(signals.run_ended, sender=Scan)
def _index_for_search(run: Scan, **_: Any) -> None:
    from detection.services.search_index import refresh_after

    if run.status == Status.FINISHED:
        refresh_after(run)
