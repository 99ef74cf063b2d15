"""Schemathesis over the whole API, inside this process. SCHEMA_EXAMPLES=100 digs deeper."""

import os

import pytest
import schemathesis
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.core.failures import FailureGroup

from acrostica.accounts.tokens import create_token
from tests.site import furnish
from tests.teams import make_team

EXAMPLES = int(os.environ.get("SCHEMA_EXAMPLES", "4"))
CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]
SINGULAR = {"corpora": "corpus", "acrostid": "entry", "studies": "study", "censuses": "census"}


@pytest.fixture
def application(db):
    # As Django's own test client does: the test's transaction must outlive each request.
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield WSGIHandler()
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


def aim(case, things, bare):
    """Random ids find nothing, so put real ones in. A `bare` request has no filters either."""
    collection = case.operation.path.split("/")[3]
    own = things.get(SINGULAR.get(collection, collection.removesuffix("s")))
    names = {"id": own, "other": own, "name": "findings.csv" if collection == "releases" else None}
    for name in case.path_parameters or ():
        case.path_parameters[name] = str(names.get(name) or case.path_parameters[name])
    if isinstance(case.body, dict):
        case.body |= {name: str(things[name]) for name in case.body if name in things}
    if bare:
        case.query = {p.name: case.query.get(p.name) for p in case.operation.query if p.is_required}


def test_the_schema_is_valid_and_complete(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yml")


@pytest.mark.slow
def test_no_request_causes_a_server_error_or_departs_from_the_schema(application, make_user):
    crew = make_team(make_user)
    things = furnish(crew)
    crew.curator.memberships.update(role="owner")
    headers = {"Authorization": f"Token {create_token(user=crew.curator, name='schemathesis')}"}
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", application)
    schemathesis.checks.load_all_checks()
    checks = schemathesis.checks.CHECKS.get_by_names(CHECKS)
    faults, answered = {}, set()

    def send(case):
        with transaction.atomic():
            response = case.call(headers=headers)
            transaction.set_rollback(True)
        if response.status_code < 300:
            answered.add(case.operation.label)
        try:
            case.validate_response(response, checks=checks)
        except FailureGroup as group:
            told = f"{group.exceptions[0]}"[:500]
            faults.setdefault(case.operation.label, f"{told}\n{case.query} {case.body!r:.300}")

    def try_out(operation, mode):
        sent = []

        @settings(
            max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
        )
        @given(st.data())
        def run(data):
            case = data.draw(operation.as_strategy(generation_mode=mode))
            if len(sent) % 4 != 3:
                aim(case, things, bare=not sent)
            sent.append(case)
            send(case)

        run()

    operations = [result.ok() for result in schema.get_all_operations()]
    for operation in operations:
        try_out(operation, GenerationMode.POSITIVE)
        if operation.body or operation.query:
            try_out(operation, GenerationMode.NEGATIVE)
    assert not faults, "\n\n".join(f"{label}: {fault}" for label, fault in faults.items())
    assert len(answered) > 0.75 * len(operations), {o.label for o in operations} - answered
