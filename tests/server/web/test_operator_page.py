import httpx
import pytest

from steward.boundary import policy
from steward.boundary.broker import running_broker
from steward.boundary.policy import broker_endpoint
from steward.boundary.runtime.selection import choose_runtime
from steward.store import keys
from steward_protocol.control import Sandbox
from tests.standins.model import ScriptedModel, edit_policy, use_model
from tests.standins.services import Services
from tests.world import store


@pytest.fixture(autouse=True)
def one_broker(home):
    with running_broker(home):
        yield


def drawn(visitor):
    return visitor.open("operator").text("svg title")


def test_the_drawing_follows_the_real_state(home, visitor):
    assert "No sandbox" in drawn(visitor) and "Model: not connected" in drawn(visitor)
    with ScriptedModel() as server:
        use_model(home, server)
        assert "Model: inference only" in drawn(visitor)
        edit_policy(home, ("requests_per_minute = 900", "requests_per_minute = 901"))
        assert "Model: needs approval" in drawn(visitor)
    assert "Egress has stopped" in visitor.page.text(".warnings") and "901" in visitor.page.text(".added")


def test_a_sandbox_is_drawn_sealed_only_without_the_owners_flags(home, visitor, monkeypatch):
    review = policy.review(home)
    for flags, words in (("", "no network"), ("--network=host", "may loosen it")):
        contained = review.model_copy(update={"sandbox": Sandbox(runtime="podman", image_digest="x", flags=flags)})
        monkeypatch.setattr(policy, "review", lambda home, seen=contained: seen)
        assert words in drawn(visitor) and bool(visitor.page.tree.css(".sealed")) == (not flags)


def test_a_denied_request_is_listed(home, visitor):
    with ScriptedModel() as server:
        use_model(home, server)
        with broker_endpoint(home, "model", choose_runtime(home)) as endpoint:
            transport = httpx.HTTPTransport(uds=str(endpoint.path))
            assert httpx.Client(transport=transport).post("http://broker/v1/read", json={}).status_code == 403
    assert "route not allowed" in visitor.open("operator").text("[aria-labelledby=denied] table")


def test_a_policy_that_cannot_be_read_is_named_and_the_record_still_shows(home, visitor):
    (home.path / "egress.toml").write_text("not = [a policy")
    page = visitor.open("operator")
    assert "egress.toml" in page.text(".warnings") and "unbroken" in page.text() and not page.texts("svg")


def test_an_imported_message_says_that_nothing_vouches_for_it(home, visitor):
    visitor.open("source", ref=store(home, "Hello.", origin="old.mbox").ref)
    assert "Imported from old.mbox" in visitor.follow("How it got here").text()


@pytest.mark.provenance
def test_a_connected_source_is_drawn_verified_and_traced(home, visitor, tmp_path):
    with Services(home, tmp_path) as services:
        services.connect_outlook()
        services.graph.deliver("The survey is attached.")
        services.collect()
        assert "Outlook: read only. Slack: not connected." in drawn(visitor)
        result = visitor.press("Verify now").text("[data-result]")
    assert "Everything holds" in result and "matches its pin" in result
    visitor.open("search", q="survey")
    visitor.follow("", ".hit a")
    assert "is valid" in visitor.follow("How it got here").text()


def test_the_page_lists_the_api_keys(visitor, home):
    keys.create(home, ["read"], name="scripts")
    assert "scripts: reads all your mail" in visitor.open("operator").text("[aria-labelledby=policy]")
