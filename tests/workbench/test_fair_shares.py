"""What keeps one user from taking the whole of a shared site."""

import tempfile

import pytest
from django.db import connection
from django.http import HttpResponse
from django.test import RequestFactory
from procrastinate.contrib.django.models import ProcrastinateJob
from stored import hiding, upload

from acrostica import turns
from acrostica.errors import Refusal
from annotation.app.services.releases import create_release
from annotation.app.services.teams import create_team
from corpora.app.models import Visibility
from corpora.app.services.corpora import create_corpus
from detection.app.services.scans import start_scan
from detection.app.services.studies import start_census, start_study
from workbench.services.claims import import_claims


@pytest.fixture
def corpus(user, run_jobs):
    upload(corpus := create_corpus(owner=user, name="Poems"), {"a.txt": hiding("margaret")})
    run_jobs()
    corpus.refresh_from_db()
    return corpus


def turns_held():
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'"
            " AND classid = hashtext('turn')::oid AND pid = pg_backend_pid()"
        )
        return cursor.fetchone()[0]


def test_a_user_has_few_costly_requests_at_once(user, owner, make_user, client_for, api_for):
    her, others = client_for(user), [client_for(make_user("other")), client_for(owner)]
    unread = [client.get("/export.csv") for client in (her, others[1]) * turns.MOST_AT_ONCE]
    for refused in (her.get("/search/?q=mars"), api_for(user).get("/api/v1/search/?q=mars")):
        assert (refused.status_code, refused["Retry-After"]) == (429, "1")
    assert her.get("/").status_code == 200
    assert [client.get("/search/?q=mars").status_code for client in others] == [200, 200]
    assert unread[0].getvalue()
    assert her.get("/search/?q=mars").status_code == 200
    for response in unread:
        response.getvalue()


def test_a_turn_ends_with_its_request_even_if_that_fails(user):
    def view(request, fails):
        assert turns_held() == 1
        if fails:
            raise Refusal("No.")
        return HttpResponse()

    (request := RequestFactory().get("/")).user = user
    for _ in range(turns.MOST_AT_ONCE):
        with pytest.raises(Refusal):
            turns.costly(view)(request, fails=True)
    assert turns.costly(view)(request, fails=False).status_code == 200
    assert turns_held() == 0


def test_each_user_has_one_run_in_the_quick_queue(corpus, user, make_user):
    corpus.visibility = Visibility.PUBLIC
    corpus.save()
    guest = make_user("guest")
    for _ in range(3):
        start_study(corpus=corpus, user=guest)
    start_scan(corpus=corpus, user=user)
    start_scan(corpus=corpus, user=user)
    jobs = ProcrastinateJob.objects.order_by("id").values_list("queue_name", "priority")
    assert list(jobs) == [("quick", 0), ("bulk", -1), ("bulk", -2), ("quick", 0), ("bulk", -1)]


def test_a_work_too_large_is_named_and_the_rest_are_kept(corpus, run_jobs, monkeypatch):
    monkeypatch.setattr("corpora.app.services.quota.LARGEST_WORK", 2 * len(hiding("mary")))
    run = upload(corpus, {"b.txt": hiding("mary"), "long.txt": hiding("mary") * 3})
    run_jobs()
    run.refresh_from_db()
    assert (run.created, run.failed) == (1, 1)
    assert "Divide it" in str(run.report)


def test_a_study_or_census_too_large_to_hold_fails(corpus, user, run_jobs, monkeypatch):
    monkeypatch.setattr("detection.app.services.study_runs.MOST_LETTERS", 3)
    started = [start(corpus=corpus, user=user) for start in (start_study, start_census)]
    run_jobs()
    for inquiry in started:
        inquiry.refresh_from_db()
        assert "too many to hold" in inquiry.error


def test_claims_and_releases_are_bounded(user, api_for, settings, monkeypatch, tmp_path):
    monkeypatch.setattr("workbench.services.claims.MOST_CLAIMS", 2)
    import_claims(owner=user, data=b"acrostic,work\nMARS,Aeneid\nFONS,Eclogues")
    with pytest.raises(Refusal, match="may keep 2 claims"):
        import_claims(owner=user, data=b"acrostic,author\nDEUS,Ovid")

    team = create_team(name="Hers", owner=user)
    (labels := tmp_path / "en.tsv").write_text("type\tacrostic\tpage\nms\tmary\tSome page\n")
    with labels.open("rb") as file:
        path = f"/api/v1/teams/{team.pk}/acrostid/"
        assert api_for(user).post(path, {"files": [file]}, format="multipart").status_code < 300
    first = create_release(team=team, curator=user)
    settings.USER_QUOTA = 1.5 * sum(file.size for file in first.files.all())
    with pytest.raises(Refusal, match="would exceed"):
        create_release(team=team, curator=user, notes="Again")
    assert team.releases.count() == 1


def test_an_upload_has_no_file_that_a_kill_could_leave(tmp_path, monkeypatch, settings):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 10
    with open(__file__, "rb") as file:  # noqa: PTH123
        request = RequestFactory().post("/", {"files": file})
        file.seek(0)
        assert b"".join(request.FILES["files"].chunks()) == file.read()
    assert not list(tmp_path.iterdir())
    request.close()
