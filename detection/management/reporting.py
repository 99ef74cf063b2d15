"""What the commands share: they see an import or scan through, and say how it went."""

from typing import Any

from django.core.management.base import BaseCommand

from acrostica.errors import Refusal
from corpora.models import Corpus, Import, Run, Status
from corpora.progress import terminal_progress
from corpora.source import Report
from detection.models import Scan
from detection.services.scans import run_scan


def corpus_named(name: str, owner: Any) -> Corpus:
    corpora = Corpus.objects.editable_by(owner)
    if corpus := corpora.filter(name=name).first():
        return corpus
    names = ", ".join(corpora.order_by("name").values_list("name", flat=True)[:20])
    hint = f"there is: {names}" if names else "make one with acrostica ingest"
    raise Refusal(f"{owner} has no corpus named {name!r}; {hint}.")


def finish_import(run: Import, command: BaseCommand) -> None:
    from corpora.services.importing import run_import

    run_import(run, terminal_progress("Importing"))
    report = Report.from_json(run.report)
    if len(report.failed) == 1 and not run.created + run.updated + run.unchanged:
        raise Refusal(report.messages()[0])
    for message in report.messages():
        _warn(command, message)
    command.stdout.write(
        f"{run.corpus}: {run.created:,} created, {run.updated:,} updated, "
        f"{run.unchanged:,} unchanged, {run.failed:,} failed."
    )
    _check(run)
    if scan := Scan.objects.filter(after_import=run).first():
        finish_scan(scan, command)
    if run.failed:
        raise Refusal(f"Files that could not be read: {run.failed:,}. The rest are imported.")


def finish_scan(scan: Scan, command: BaseCommand) -> None:
    run_scan(scan, terminal_progress("Ranking"))
    _check(scan)
    for warning in scan.warnings:
        _warn(command, f"Warning: {warning}")
    for reason, count in scan.unranked.items():
        _warn(command, f"Works not ranked: {count:,}. {reason}")
    command.stdout.write(
        f"{scan.corpus}: scan {scan.pk} ranked {scan.line_count:,} lines "
        f"and kept {scan.candidate_count:,} candidates."
    )


def _check(run: Run) -> None:
    if run.status != Status.FINISHED:
        raise Refusal(run.error or f"The {run._meta.verbose_name} was cancelled.")


def _warn(command: BaseCommand, message: str) -> None:
    command.stderr.write(message, style_func=str)
