"""Making and publishing releases."""

from functools import partial
from pathlib import Path
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, connection, transaction
from django.db.models import Sum
from django.utils import timezone
from procrastinate.exceptions import AlreadyEnqueued

from acrostica.accounts.models import User
from acrostica.errors import Refusal
from acrostica.queue import task
from acrostica.scratch import scratch_folder
from annotation.app import blindness, labels
from annotation.app.models import CURATING, Release, ReleasedKey, ReleaseFile, Team, Verdict
from annotation.app.services import remarks
from annotation.app.services.rows import join_merged_works, lock_team, settle_splits
from annotation.dataset.documents import About
from annotation.dataset.package import CHECKSUMS, MASTERS, digest, write_release
from annotation.dataset.tables import read_jsonl
from corpora.app.bulk import copy_rows
from corpora.app.services.quota import room_for

PART_BYTES = 1 << 20
MADE_AT_ONCE = 20_000  # verdicts, which take a few seconds


def request_release(*, team: Team, curator: User, **fields: Any) -> Release | None:
    """The release or, if it would outlast a request, None: a worker then makes it."""
    team.require(curator, CURATING)
    if Verdict.objects.filter(campaign__team=team)[: MADE_AT_ONCE + 1].count() <= MADE_AT_ONCE:
        return create_release(team=team, curator=curator, **fields)
    name = f"release {team.pk}"
    try:
        with transaction.atomic():
            Team.objects.filter(pk=team.pk).update(releasing=True, release_error="")
            task("annotation.make_release").configure(queueing_lock=name, lock=name).defer(
                team=team.pk, curator=curator.pk, **fields
            )
    except AlreadyEnqueued:
        raise Refusal("The team's last release is still waiting to be made.") from None
    return None


def make_queued_release(team: int, curator: int, **fields: Any) -> None:
    error = "An internal error; the server's log has details."
    try:
        create_release(
            team=Team.objects.get(pk=team), curator=User.objects.get(pk=curator), **fields
        )
        error = ""
    except (Refusal, PermissionDenied) as refusal:
        error = str(refusal)
    finally:
        Team.objects.filter(pk=team).update(releasing=False, release_error=error)


def create_release(
    *, team: Team, curator: User, notes: str = "", licence: str = "CC-BY-4.0", public: bool = False
) -> Release:
    """Freeze all that the team has imported or settled, as of one instant."""
    team.require(curator, CURATING)
    outermost = not connection.in_atomic_block
    with transaction.atomic():
        lock_team(team)
        join_merged_works(team)
        leaking = settle_splits(team)
    try:
        with transaction.atomic(), scratch_folder() as scratch:
            if outermost:  # annotators go on working while the files are written
                connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            release = Release(team=team, notes=notes, licence=licence, public=public)
            _store(release, _write(release, scratch, leaking))
            _check_room(curator)
            if public:
                _check_blind(release)
    except IntegrityError as error:
        raise Refusal("The team made another release just now. Look at that one first.") from error
    return Release.objects.visible_to(curator).get(pk=release.pk)


def _write(release: Release, scratch: Path, leaking: list[str]) -> Path:
    team, folder = release.team, scratch / "release"
    folder.mkdir()
    last = team.releases.order_by("number").last()
    for file in last.files.filter(name__in=MASTERS) if last else ():
        with (scratch / file.name).open("wb") as copy:
            copy.writelines(file.read())
    release.number = last.number + 1 if last else 1
    today = timezone.now().date()
    about = About(team.name, release.number, today, release.licence, release.notes, leaking)
    rows = labels.labelled(team, remarks.publishable(team, public=release.public))
    counts = write_release(folder, about, rows, labels.imported(team), scratch if last else None)
    if not counts["label"]:
        raise Refusal(
            "There is nothing to release: the team has no settled findings in texts by human "
            "authors, and has not imported AcrostID."
        )
    if last and not counts["change"] and (last.notes, last.licence) == (about.notes, about.licence):
        raise Refusal(f"Nothing has changed since release {last.number}.")
    release.title, release.counts, release.checksum = (
        about.title,
        counts,
        digest(folder / CHECKSUMS),
    )
    return folder


def _store(release: Release, folder: Path) -> None:
    release.save()
    for path in sorted(folder.iterdir()):
        file = release.files.create(name=path.name, size=path.stat().st_size, sha256=digest(path))
        with path.open("rb") as source:
            for data in iter(partial(source.read, PART_BYTES), b""):
                file.parts.create(data=data)
    keys = ((release.pk, row["id"]) for row in read_jsonl(folder / MASTERS[0]))
    copy_rows(ReleasedKey, ["release", "key"], keys)


def _check_room(curator: User) -> None:
    """A release is never deleted, so it must fit beside her corpora and her teams' earlier ones."""
    hers = curator.memberships.filter(role__in=CURATING).values("team")
    size = ReleaseFile.objects.filter(release__team__in=hers).aggregate(size=Sum("size"))["size"]
    if room_for(curator, size) < size:
        raise Refusal(
            "Your teams' releases would exceed your quota. Delete a scan or a corpus, or ask the "
            "site's owner for more."
        )


def _check_blind(release: Release) -> None:
    if campaign := blindness.still_judging(release).first():
        raise Refusal(
            f"The blind campaign {campaign} still awaits verdicts on rows of this release, which "
            "its annotators could look up. Finish or close it before the release is public."
        )


def set_public(*, release: Release, curator: User, public: bool) -> None:
    release.team.require(curator, CURATING)
    if public and not release.public:
        _check_blind(release)
        remarks.check_approved(release)
    release.public = public
    release.save(update_fields=["public"])
