"""All the dumps of one wiki in a corpus are read together, whichever imports brought them.

A work's pages, and the scans that they include, may lie in any of them.
"""

from collections import defaultdict
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from acrostica.errors import Refusal
from corpora.app.models import (
    ImportShard,
    Status,
    StoredDocument,
)
from corpora.app.services.authors import lock_descriptions
from corpora.app.services.runs import lock_corpus
from corpora.app.services.sources import Hashed, Kept
from corpora.app.services.versions import make_current
from corpora.app.services.works import absorb
from corpora.source import Source


def wiki_of(source: Source, language: str) -> str:
    """Whose dump this is. Dumps that are read in another language are kept apart."""
    with suppress(Refusal):  # the job that reads it reports why
        from corpora.formats.wiki.envelope import read_dump

        pages: Any = read_dump(source)
        with closing(pages):
            for site, _ in pages:
                return f"{site.name}:{language or site.language}"
    return ""


def key_prefix(wiki: str) -> str:
    return wiki[: wiki.rindex(":") + 1]


def with_earlier_dumps(dumps: list[Hashed], stored: list[Kept]) -> list[list[Hashed]]:
    """A group for each wiki, oldest first: of two revisions of one date the later stands."""
    wikis: dict[str, dict[str, Hashed]] = {dump.wiki: {} for dump in dumps}
    latest = {
        old.name: old for old in stored if old.status not in (Status.CANCELLED, Status.FAILED)
    }
    for name, old in latest.items():
        if old.wiki in wikis:
            source = Source(name, Path(), old.size, old.chosen)  # its bytes are stored already
            wikis[old.wiki][name] = Hashed(source, old.digest, old.place, old.wiki)
    for dump in dumps:
        wikis[dump.wiki][dump.source.name] = dump
    return [list(group.values()) for group in wikis.values()]


def absorb_works(shard: ImportShard, wiki: str) -> None:
    """Within a transaction, remove the works whose every page the shard has read into others.

    So go a chapter that came before the rest of its book, and scans that pages now include.
    """
    lock_descriptions(shard.run.corpus_id)
    corpus = lock_corpus(shard.run.corpus_id)
    works = corpus.works.filter(key__startswith=key_prefix(wiki))
    # Joined here, since the planner cannot yet know of the rows that this import has written.
    earlier = dict(works.filter(origin__lt=shard.pk).values_list("version", "pk"))
    documents = StoredDocument.objects.values_list("title", "version")
    titles = defaultdict(set)
    for title, version in documents.filter(version__in=earlier):
        titles[earlier[version]].add(title)
    if not titles:
        return
    read = dict(works.filter(origin=shard).values_list("version", "pk"))
    homes = {title: read[version] for title, version in documents.filter(version__in=read)}
    absorbed = [work for work, pages in titles.items() if pages <= homes.keys()]
    for work in works.filter(pk__in=absorbed).select_related("version"):
        absorb(work, {title: homes[title] for title in sorted(titles[work.pk])})
    for heir in works.filter(origin=shard, corrections__isnull=False).distinct():
        make_current(heir, heir.version)
