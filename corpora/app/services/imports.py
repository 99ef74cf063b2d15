"""Starting an import. `import_shards` carries it out."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from django.core.files import File
from django.db import transaction

from acrostica.accounts.models import User
from acrostica.errors import Refusal
from acrostica.queue import task
from acrostica.scratch import scratch_folder
from corpora import formats
from corpora.app.bulk import batched_by_size, copy_objects, storable
from corpora.app.models import Corpus, Import, ImportShard, SourceFile, Status
from corpora.app.services.namesakes import name_apart
from corpora.app.services.quota import check_quota, over_quota, room_for
from corpora.app.services.runs import (
    SMALL,
    end,
    lock_corpus,
    queue_shards,
    refusing_a_full_disk,
    still_active,
)
from corpora.app.services.sources import Hashed, given_name, hash_sources, keep_files, stored_files
from corpora.app.services.wikis import key_prefix, wiki_of, with_earlier_dumps
from corpora.formats.poem_table import named_columns
from corpora.intake import Room, find_sources
from corpora.omissions import Account
from corpora.reading import READER_VERSION
from corpora.source import PACKED_MAGIC, Report, Source
from corpora.web import real_contact

SHARD_BYTES = 6 << 20
FILE_COST = 2000  # opening a file takes about as long as reading this many bytes
NOTHING_READ = "No text could be read."


@refusing_a_full_disk()
def import_paths(
    *,
    corpus: Corpus,
    user: User,
    paths: Iterable[str | Path],
    language: str = "",
    scan_options: dict[str, Any] | None = None,
) -> Import:
    """Queue the import of files, folders and archives on this machine."""
    report = Report()
    with scratch_folder() as scratch:
        sources = find_sources(paths, scratch, report, archive_room(corpus))
        files = hash_sources(sources, report, scratch)
        with transaction.atomic():
            run = begin(corpus, user, language, scan_options)
            plan(run, files, report)
    return run


@refusing_a_full_disk()
def import_uploads(
    *,
    corpus: Corpus,
    user: User,
    files: Sequence[File],
    columns: str = "",
    language: str = "",
    scan_options: dict[str, Any] | None = None,
) -> Import:
    """Queue the import of uploaded files and archives. `columns` are those of their tables."""
    if columns:
        named_columns(columns)
    names = [storable(file.name or "untitled") for file in files]
    if not names:
        raise Refusal("Choose at least one file.")
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise Refusal(f"Two files are named {twice}; rename one, or upload their folders zipped.")
    check_quota(corpus, wanted=sum(file.size for file in files))
    with scratch_folder() as scratch:
        sources = []
        for number, (name, file) in enumerate(zip(names, files, strict=True)):
            with (path := scratch / str(number)).open("wb") as copy:
                copy.writelines(file.chunks())
            sources.append(Source.at(path, name))
        hashed = hash_sources(sources, Report(), scratch)
        with transaction.atomic():
            run = begin(corpus, user, language, scan_options, columns=columns)
            shard = run.shards.create(gathers=True, size=sum(source.size for source in sources))
            keep_files(corpus.pk, [(shard, file) for file in hashed])
            check_quota(corpus)
            queue_shards(task("corpora.import_shard"), [shard], heavy=_any_packed(hashed))
    return run


@transaction.atomic
def import_address(
    *,
    corpus: Corpus,
    user: User,
    address: str,
    contact: str = "",
    language: str = "",
    scan_options: dict[str, Any] | None = None,
) -> Import:
    """Queue the import of a page, category or author of a live WikiSource."""
    check_fetching(address, contact)
    run = begin(corpus, user, language, scan_options, address=address, contact=contact.strip())
    task("corpora.import_shard").defer(shard=run.shards.create(gathers=True).pk)
    return run


def check_fetching(address: str, contact: str) -> None:
    """Refuse, before a corpus is made for it, a live import that could not start."""
    from corpora.formats.wiki.live import check_address

    check_address(address)
    real_contact(contact)


def archive_room(corpus: Corpus) -> Room:
    return Room(room_for(corpus.owner, wanted=1 << 20), over_quota())


@transaction.atomic
def reread(*, corpus: Corpus, user: User) -> Import:
    """Queue a new reading of the stored sources: the latest file of each name."""
    stored = SourceFile.objects.filter(
        shard__run__corpus=corpus, shard__finished=True, shard__gathers=False, shard__original=None
    )
    latest = sorted(stored.order_by("name", "-pk").distinct("name"), key=lambda file: file.pk)
    if not latest:
        raise Refusal("This corpus has no stored source files to read again.")
    run = begin(corpus, user, "", None, rereading=True, total=sum(file.size for file in latest))
    shards = []
    for original, group in groupby(latest, key=lambda file: file.shard_id):
        files = list(group)
        shards.append(run.shards.create(original_id=original, size=sum(f.size for f in files)))
        for file in files:
            file.shard = shards[-1]
    copy_objects(SourceFile, latest)
    queue_shards(task("corpora.import_shard"), shards)
    return run


def begin(
    corpus: Corpus, user: User, language: str, scan_options: dict[str, Any] | None, **fields: Any
) -> Import:
    if language and not re.fullmatch("[a-z]{2,3}", language):
        raise Refusal(f"{language!r} is no language code, such as en, fr, la or grc.")
    if not Corpus.objects.filter(pk=corpus.pk, deleting=False).exists():
        raise Refusal("The corpus has been deleted.")
    check_quota(corpus, starting=True)
    return Import.objects.create(
        corpus=corpus,
        started_by=user,
        language=language,
        scan_options=scan_options or {},
        reader_version=READER_VERSION,
        **fields,
    )


def plan(run: Import, files: list[Hashed], report: Report) -> None:
    """Keep the files and share them out among jobs. Call within a transaction."""
    groups = _share_out(run, files)
    if same := _repeated(run, groups):
        earlier = Report.from_json(same.report)
        report.warnings, report.accounts = report.warnings + earlier.warnings, earlier.accounts
        unchanged = same.created + same.updated + same.unchanged
        end(run, Status.FINISHED, unchanged=unchanged, **reported(report))
        return
    if not groups:
        end(run, Status.FAILED, NOTHING_READ, **reported(report))
        return
    sizes = [sum(file.source.size for file in group) for group in groups]
    shards = ImportShard.objects.bulk_create(ImportShard(run=run, size=size) for size in sizes)
    pairs = zip(shards, groups, strict=True)
    keep_files(run.corpus_id, [(shard, file) for shard, group in pairs for file in group])
    check_quota(lock_corpus(run.corpus_id))
    still_active(run).update(done=0, total=sum(sizes), **reported(report))
    heavy = sum(sizes) < SMALL and _any_packed(files)
    queue_shards(task("corpora.import_shard"), shards, heavy=heavy)
    run.refresh_from_db()


def _any_packed(files: list[Hashed]) -> bool:
    """Whether any may hold far more than its size says."""

    def opening(file: Hashed) -> bytes:
        with file.source.path.open("rb") as stream:
            return stream.read(8)

    return any(opening(f).startswith(PACKED_MAGIC) for f in files)


def reported(report: Report) -> dict[str, Any]:
    """The fields of an import that hold its report."""
    clean = Report(
        [(storable(given_name(name)), storable(cause)) for name, cause in report.failed],
        report.skipped,
        list(dict.fromkeys(map(storable, report.warnings))),
        type(report.unknown_templates)(
            {storable(name): count for name, count in report.unknown_templates.most_common(200)}
        ),
        {storable(given_name(name)): account for name, account in report.accounts.items()},
    )
    return {"report": clean.to_json(), "failed": len({name for name, _ in report.failed})}


def file_accounts(report: Report) -> list[tuple[str, Account]]:
    """Of the files that were read: the flagged first, then those that lost most."""
    failed = {name for name, _ in report.failed}
    read = ((name, account) for name, account in report.accounts.items() if name not in failed)
    return sorted(read, key=lambda pair: (not pair[1].flagged, -pair[1].share, pair[0]))


def _repeated(run: Import, groups: list[list[Hashed]]) -> Import | None:
    """The corpus's last import, if it read just these files just as this one would."""
    reading = ImportShard.objects.filter(run__corpus=run.corpus_id, gathers=False)
    last = Import.objects.filter(pk__in=reading.order_by("-pk").values("run")[:1]).filter(
        status=Status.FINISHED,
        failed=0,
        rereading=False,
        language=run.language,
        reader_version=READER_VERSION,
    )
    same = last.first()
    if not same or run.corpus.former_keys.filter(work=None).exists():  # it may bring those back
        return None
    read = SourceFile.objects.filter(shard__run=same).values_list(
        "name", "listing", "digest", "place"
    )
    given = {
        (f.source.name, f.source.listing, f.digest, f.place) for group in groups for f in group
    }
    return same if set(read) == given else None


def _share_out(run: Import, files: list[Hashed]) -> list[list[Hashed]]:
    stored = stored_files(run.corpus_id, files)
    kinds = {file.source.path: _format_of(file.source) for file in files}
    files = [
        f._replace(wiki=wiki_of(f.source, run.language)) if kinds[f.source.path] == "wiki" else f
        for f in files
    ]
    files = name_apart(run.corpus_id, files, stored)
    # A dump that is given again brings back what the owner has deleted of its wiki.
    earlier = {old.name for old in stored if old.wiki}
    for wiki in {file.wiki for file in files if file.wiki and file.source.name in earlier}:
        run.corpus.former_keys.filter(work=None, key__startswith=key_prefix(wiki)).delete()
    books: dict[object, list[Hashed]] = {}  # the pages in a folder are one work, so one job's
    for file in (file for file in files if not file.wiki):
        kind = kinds[file.source.path]
        paged = kind and hasattr(formats.load(kind), "read_pages")
        books.setdefault(file.source.plain_name.parent if paged else len(books), []).append(file)
    sized = ((book, sum(f.source.size + FILE_COST for f in book)) for book in books.values())
    return [
        *with_earlier_dumps([file for file in files if file.wiki], stored),
        *([*chain(*batch)] for batch, _ in batched_by_size(sized, SHARD_BYTES)),
    ]


def _format_of(source: Source) -> str:
    try:
        return formats.format_of(source)
    except Refusal:  # the job that reads it reports why
        return ""
