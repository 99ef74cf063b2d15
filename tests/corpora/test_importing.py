import io
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.core.files.base import ContentFile
from django.db import OperationalError, connection
from procrastinate.testing import InMemoryConnector
from stored import hiding, upload, verse, work_of

from acrostica.errors import Refusal
from acrostica.queue import app
from corpora.app import jobs
from corpora.app.models import Chunk, Corpus, SourcePart, Status, Version
from corpora.app.services import import_shards, imports, sources
from corpora.app.services.corpora import create_corpus, delete_corpus, update_work
from corpora.app.services.runs import cancel
from corpora.app.services.texts import load_work
from detection.app.services.scans import start_scan
from detection.options import ScanOptions
from tests.corpora.documents import POEM, alto

TEXTS = {f"{name}.txt": hiding(name, n) for n, name in enumerate(["mary", "anne", "jane"])}


@pytest.fixture
def shard_per_file(monkeypatch):
    monkeypatch.setattr(imports, "SHARD_BYTES", 1)


def tally(run):
    return run.created, run.updated, run.unchanged, run.failed


@pytest.mark.slow
def test_a_rerun_makes_no_duplicates(corpus, imported, shard_per_file):
    first = imported(upload(corpus, TEXTS))
    assert (first.status, first.done, tally(first)) == ("finished", first.total, (3, 0, 0, 0))
    assert tally(imported(upload(corpus, TEXTS))) == (0, 0, 3, 0)
    assert corpus.scans.count() == 1
    edited = TEXTS | {"mary.txt": hiding("marie"), "ruth.txt": hiding("ruth")}
    assert tally(imported(upload(corpus, edited))) == (1, 1, 2, 0)
    assert tally(imported(upload(corpus, TEXTS))) == (0, 1, 2, 0)
    assert (corpus.work_count, SourcePart.objects.count()) == (4, 5)


def test_a_bad_file_is_named_and_the_rest_are_read(corpus, imported):
    run = imported(upload(corpus, TEXTS | {"empty.txt": b""}))
    assert (run.status, tally(run)) == ("finished", (3, 0, 0, 1))
    assert run.report["failed"] == [["empty.txt", "The file is empty."]]
    assert run.scan.status == "finished"


def test_an_import_that_reads_nothing_fails(corpus, imported):
    run = imported(upload(corpus, {"cut.zip": b"PK\3\4 and no more"}))
    assert (run.status, run.failed, corpus.scans.count()) == ("failed", 1, 0)


def test_an_archive_is_kept_as_its_members(corpus, imported, monkeypatch, tmp_path):
    monkeypatch.setattr(sources, "PART_BYTES", 500)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, text in TEXTS.items():
            archive.writestr(name, text)
    run = imported(upload(corpus, {"all.zip": packed.getvalue()}))
    kept = sources.restore_files(run.shards.get(gathers=False), tmp_path)
    assert {file.name: file.path.read_text() for file in kept} == {
        f"all.zip/{name}": text for name, text in TEXTS.items()
    }
    assert SourcePart.objects.values("digest").distinct().count() == 3


def test_two_uploads_of_one_name_are_refused(corpus, user):
    with pytest.raises(Refusal, match="Two files are named a.txt"):
        imports.import_uploads(corpus=corpus, user=user, files=[ContentFile(b"x", "a.txt")] * 2)


def test_nothing_is_stored_after_a_cancel(corpus, imported, shard_per_file, monkeypatch):
    run, store = upload(corpus, TEXTS), import_shards._store

    def store_then_cancel(shard, works):
        clashes = store(shard, works)
        cancel(run)
        return clashes

    monkeypatch.setattr(import_shards, "_store", store_then_cancel)
    assert (imported(run).status, tally(run)) == ("cancelled", (1, 0, 0, 0))
    assert (corpus.work_count, Version.objects.count(), corpus.scans.count()) == (1, 1, 0)
    monkeypatch.setattr(import_shards, "_store", store)
    assert tally(imported(upload(corpus, TEXTS))) == (2, 0, 1, 0)


def test_a_shard_that_is_run_again_counts_once(corpus, user, tmp_path, monkeypatch):
    for name, text in TEXTS.items():
        (tmp_path / name).write_text(text)
    run = imports.import_paths(corpus=corpus, user=user, paths=[tmp_path], language="en")
    with monkeypatch.context() as patch, pytest.raises(OperationalError):
        patch.setattr(
            import_shards, "reported", lambda _: (_ for _ in ()).throw(OperationalError())
        )
        import_shards.import_shard(run.shards.get().pk)
    assert corpus.works.count() == 3
    import_shards.run_import(run)
    assert (run.status, tally(run), run.done) == ("finished", (3, 0, 0, 0), run.total)


def test_a_full_disk_fails_the_import_with_its_cause(corpus, imported):
    with connection.cursor() as cursor:
        cursor.execute(
            "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS"
            " $$ BEGIN RAISE disk_full; END $$;"
            "CREATE TRIGGER no_room BEFORE INSERT ON corpora_document EXECUTE FUNCTION no_room()"
        )
    run = imported(upload(corpus, TEXTS))
    assert run.status == Status.FAILED
    assert "disk is full" in run.error
    assert (corpus.works.count(), Chunk.objects.count(), tally(run)) == (0, 0, (0, 0, 0, 0))


def test_a_newer_reader_reads_the_latest_sources(corpus, user, imported, monkeypatch):
    imported(upload(corpus, TEXTS))
    imported(upload(corpus, {"mary.txt": hiding("marie")}))
    assert tally(imported(imports.reread(corpus=corpus, user=user))) == (0, 0, 3, 0)

    def shouting(readings, pack=import_shards.pack_readings):
        for reading in readings:
            reading.works[:] = [
                work_of([line.text.upper() for line in work.lines()], work.key)
                for work in reading.works
            ]
        return pack(readings)

    monkeypatch.setattr(import_shards, "pack_readings", shouting)
    assert tally(imported(imports.reread(corpus=corpus, user=user))) == (0, 3, 0, 0)
    mary = load_work(corpus.works.get(key="mary.txt").version_id)
    assert [line.text for line in mary.lines()] == [
        line for line in hiding("marie").upper().splitlines() if line
    ]


def test_the_pages_of_a_book_are_never_shared_out(corpus, imported, shard_per_file):
    pages = {f"Dawn/{number}.xml": alto(POEM[4 * number :][:4]) for number in range(2)}
    run = imported(upload(corpus, pages | TEXTS))
    assert tally(run) == (4, 0, 0, 0)
    assert corpus.works.get(title="Dawn").version.line_count == len(POEM)


def test_small_and_new_runs_do_not_wait_for_a_long_one(
    corpus, user, tmp_path, monkeypatch, shard_per_file
):
    from procrastinate.contrib.django.models import ProcrastinateJob

    monkeypatch.setattr("corpora.app.services.runs.SMALL", 3000)
    for name, text in TEXTS.items():
        (tmp_path / name).write_text(text)
    given = {"corpus": corpus, "user": user}
    long, later = (imports.import_paths(paths=[tmp_path], **given) for _ in range(2))
    small = imports.import_paths(paths=[tmp_path / "mary.txt"], **given)
    runs = {shard.pk: run for run in (long, later, small) for shard in run.shards.all()}
    jobs = ProcrastinateJob.objects.filter(args__shard__in=runs).order_by("-priority", "id")
    bulk = [runs[job.args["shard"]] for job in jobs.filter(queue_name="bulk")]
    assert bulk == [long, long, later, long, later, later]
    assert [runs[job.args["shard"]] for job in jobs.filter(queue_name="quick")] == [small]


def test_a_shard_that_cannot_be_cut_holds_up_no_other(corpus, user, tmp_path, monkeypatch):
    from procrastinate.contrib.django.models import ProcrastinateJob

    monkeypatch.setattr("corpora.app.services.runs.SMALL", 100)
    monkeypatch.setattr("corpora.app.services.runs.HUGE", 5000)
    for name, copies in [("huge.txt", 5), ("middling.txt", 1)]:
        (tmp_path / name).write_text(hiding("mary") * copies)
        imports.import_paths(corpus=corpus, user=user, paths=[tmp_path / name])
    queued = ProcrastinateJob.objects.order_by("id").values_list("queue_name", flat=True)
    assert list(queued)[-2:] == ["long", "bulk"]


def test_an_import_that_is_overtaken_leaves_the_later_text(corpus, user, tmp_path):
    runs = []
    for name in ("mary", "anne"):
        (tmp_path / "poem.txt").write_text(hiding(name))
        runs.append(imports.import_paths(corpus=corpus, user=user, paths=[tmp_path]))
    for run in reversed(runs):
        import_shards.run_import(run)
    assert [run.status for run in runs] == ["finished"] * 2
    assert verse("anne")[0].encode() in load_work(corpus.works.get().version_id).text


def test_an_import_during_a_scan_is_ranked_with_that_scans_options(corpus, user, imported):
    imported(upload(corpus, TEXTS))
    options = ScanOptions(patterns=("telestich",), top=7)
    run = upload(corpus, {"ruth.txt": hiding("ruth")})
    start_scan(corpus=corpus, user=user, options=options)
    import_shards.run_import(run)
    latest = imported(run).corpus.scans.get(latest=True)
    assert (latest.options, latest.work_count) == (options, 4)


def test_deleting_a_corpus_during_an_import_leaves_nothing(corpus, user, imported, run_jobs):
    imported(upload(corpus, TEXTS))
    upload(corpus, {"ruth.txt": hiding("ruth")})
    delete_corpus(corpus)
    assert not Corpus.objects.visible_to(user).exists()
    create_corpus(owner=user, name="Poems")
    run_jobs()
    assert [m.objects.count() for m in (Corpus, Version, Chunk, SourcePart)] == [1, 0, 0, 0]


def test_a_scholars_description_outlasts_a_reimport(corpus, imported):
    imported(upload(corpus, TEXTS))
    work = update_work(corpus.works.get(key="mary.txt"), author="A. Poet", date="May 1810")
    assert tally(imported(upload(corpus, {"mary.txt": hiding("marie")}))) == (0, 1, 0, 0)
    work.refresh_from_db()
    assert (work.author, work.year, work.title) == ("A. Poet", 1810, "mary")


def test_a_worker_queues_jobs_in_the_transaction_of_their_rows(corpus, run_jobs):
    with app.replace_connector(workers_own := InMemoryConnector()):
        run = upload(corpus, TEXTS)
    assert not workers_own.jobs
    run_jobs()
    assert corpus.scans.get(after_import=run).status == "finished"


def test_an_import_whose_job_was_given_up_fails(corpus, run_jobs):
    run = upload(corpus, TEXTS)
    with connection.cursor() as cursor:
        for status in ("doing", "failed"):
            cursor.execute("UPDATE procrastinate_jobs SET status = %s", [status])
    jobs.end_abandoned(0)
    run.refresh_from_db()
    assert (run.status, "stopping its worker" in run.error) == ("failed", True)


def test_imports_that_race_for_the_same_works_store_each_once(transactional_db, corpus, tmp_path):
    for name, text in TEXTS.items():
        (tmp_path / name).write_text(text)
    given = {"corpus": corpus, "user": corpus.owner, "paths": [tmp_path], "language": "en"}
    runs = [imports.import_paths(**given) for _ in range(4)]

    def finish(run):
        with closing(connection):
            import_shards.run_import(run)

    with ThreadPoolExecutor(len(runs)) as threads:
        list(threads.map(finish, runs))
    assert sum(run.created for run in runs) == Version.objects.count() == 3
    assert {(run.status, run.created + run.unchanged) for run in runs} == {("finished", 3)}
