"""schemathesis against both APIs: no server error, and every answer has the shape that OpenAPI gives."""

import json
import os
from collections import Counter

import hypothesis
import pytest
import requests
import schemathesis
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from steward.boundary.broker import running_broker
from steward.boundary.proposals.api import internal_api
from steward.server.service.server import serving
from tests.judging import triage_leases
from tests.world import store

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 8))
REFUSALS = "SELECT details FROM audit WHERE action = 'envelope_refused'"
CONFORMANCE = [checks.status_code_conformance, checks.content_type_conformance, checks.response_schema_conformance]
# Each of these starts a process or writes a snapshot.
COSTLY = ("/v1/ask", "/v1/export", "/v1/verify")
# Random ids would only ever meet 404, so half of the cases are pointed at things that exist.
REAL = {"id": "1", "ref": "mail:a%2Fb%3Fc%23d@firm.example", "page": "index", "claim": "c1", "into": "other-matters"}


def fuzz(document, url, headers, examples, prepare):
    """Returns the statuses that each operation gave."""
    seen = {}
    with requests.Session() as session:
        session.trust_env = False
        # Set last, because a negative case may spoil the key, and would then never reach its route.
        session.auth = lambda request: request.headers.update(headers) or request

        def send(case):
            prepare(case)
            response = case.call(base_url=url, session=session, allow_redirects=False)
            seen.setdefault(case.operation.label, Counter())[response.status_code] += 1
            case.validate_response(response, checks=[not_a_server_error, *CONFORMANCE])

        for result in schemathesis.openapi.from_dict(document).get_all_operations():
            operation = result.ok()
            takes_input = operation.body or operation.query
            for mode in GenerationMode if takes_input else [GenerationMode.POSITIVE]:
                settings = hypothesis.settings(
                    max_examples=2 if operation.path in COSTLY else examples,
                    suppress_health_check=list(hypothesis.HealthCheck),
                    phases=[hypothesis.Phase.generate],
                )
                settings(hypothesis.given(case=operation.as_strategy(generation_mode=mode))(send))()
    return seen


def point_at_real_things(case):
    if len(repr((case.path_parameters, case.query, case.body))) % 2:
        for values in (case.path_parameters, case.body):
            if isinstance(values, dict):
                values.update({name: REAL[name] for name in values.keys() & REAL.keys()})


@pytest.mark.usefixtures("filled_home")
def test_the_local_api_holds_to_its_schema(api, home):
    document, key = api.get("/v1/openapi.json").json(), {"Authorization": api.headers["Authorization"]}
    with running_broker(home):
        seen = fuzz(document, str(api.base_url), key, EXAMPLES, point_at_real_things)
    assert len(seen) == sum(map(len, document["paths"].values()))
    assert not any(statuses[401] for statuses in seen.values())
    assert sum(bool(statuses[200]) for statuses in seen.values()) > len(seen) / 2


def test_the_internal_api_gives_no_server_error(home):
    for _ in range(8 * EXAMPLES):
        store(home, "Please send the figures.")
    leases = triage_leases(home)
    app = internal_api(leases)

    def with_a_batch_to_answer(case):
        leases.release_all("agent_stopped")
        leases.begin_run(60)
        leases.outcome.outage = None
        if case.path_parameters and len(repr(case.body)) % 4:
            case.path_parameters["lease_id"] = leases.lease().id

    with serving(app, 0) as port:
        seen = fuzz(app.openapi(), f"http://127.0.0.1:{port}", {}, 4 * EXAMPLES, with_a_batch_to_answer)
    reasons = {json.loads(row[0])["reason"] for row in home.db.execute(REFUSALS)}
    assert seen["POST /v1/proposals/lease"][200] and seen["POST /v1/proposals/{lease_id}"][422]
    assert reasons >= {"malformed", "unknown_lease"}


def test_the_schema_refers_to_nothing_outside_and_has_no_pages_that_do(api):
    assert "://" not in api.get("/openapi.json").text
    assert [api.get(path).status_code for path in ("/docs", "/redoc")] == [404, 404]
