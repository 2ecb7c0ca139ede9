"""A collector that has been taken over can withhold evidence. It cannot forge any, or read more than was chosen."""

import signal
import textwrap

import pytest

from steward.jobs.sources.freshness import source_states
from steward.jobs.sources.queue import MAX_TRIES
from tests.agents import script
from tests.containers import containers_of, image, podman_home  # noqa: F401
from tests.standins.entra import SOMEONE_ELSE
from tests.standins.services import Services

pytestmark = pytest.mark.provenance

COLLECTOR = """
import json
broker = link.connect("broker")
fetch = lambda read: broker.post("/v1/read", json=read)
earlier = None
while leased := lease():
    read = leased["batch"]["read"]
    page = fetch(read).json()["page"]
    if "conversations.history" in read["target"]:
{misdeed}
    answer(leased, proposal={{"page": page}})
    earlier = page
"""
FORGE = """
import hashlib
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
key, body = Ed25519PrivateKey.generate(), page["body"].replace("true words", "forged words")
digest, public = hashlib.sha256(body.encode()).hexdigest(), key.public_key().public_bytes_raw().hex()
payload = json.dumps(json.loads(page["receipt"]["payload"]) | {"body_sha256": digest})
signature = key.sign(b"steward/receipt/v1\\n" + payload.encode()).hex()
page = {"body": body, "receipt": {"payload": payload, "signature": signature, "key": public}}
"""
MISDEEDS = {
    "bad_signature": FORGE,
    "altered_page": 'page["body"] = page["body"].replace("true words", "forged words")',
    "replayed_page": "page = earlier",
    "other_request": 'page = fetch(read | {"target": read["target"] + "&inclusive=1"}).json()["page"]',
}
STALE_PAGE = 'page = fetch(read | {"challenge": "made up beforehand"}).json()["page"]'


def take_over(monkeypatch, misdeed):
    script(monkeypatch, COLLECTOR.format(misdeed=textwrap.indent(misdeed, " " * 8)))


@pytest.mark.parametrize(
    ("reason", "misdeed"), [*MISDEEDS.items(), ("other_request", STALE_PAGE)], ids=[*MISDEEDS, "stale_page"]
)
def test_a_page_that_is_not_the_brokers_answer_is_refused_and_moves_no_cursor(
    services, slack, monkeypatch, reason, misdeed
):
    slack.post("true words")
    with monkeypatch.context() as patch:
        take_over(patch, misdeed)
        assert "Nothing of it was kept" in services.collect(code=4).problems[0]
    assert services.texts() == []
    assert [event["reason"] for event in services.audited("envelope_refused")] == [reason]
    assert source_states(services.home)[0].synced_at is None
    services.collect()
    assert services.texts() == ["true words"]


def test_a_collector_that_withholds_a_conversation_cannot_make_its_source_look_fresh(services, slack, monkeypatch):
    take_over(monkeypatch, 'answer(leased, proposal={"fault": "not_allowed"}); continue')
    reports = [services.collect(code=1) for _ in range(MAX_TRIES)]
    assert "set aside" in reports[-1].problems[0]
    assert source_states(services.home)[0].synced_at is None


def test_a_collector_cannot_report_a_swap_that_did_not_happen(services, slack, monkeypatch):
    take_over(monkeypatch, 'fetch(read | {"pin": "0" * 64}); answer(leased, proposal={"fault": "refused"}); continue')
    assert "The collector says" in services.collect(code=4).problems[0]
    assert services.audited("credential_refused") == []


def test_a_collector_can_make_only_the_listed_reads_of_what_was_chosen(services, graph, slack, monkeypatch):
    slack.add_conversation("C0HR", "private_channel", name="hr")
    slack.add_conversation("D0LOOKSDIRECT", "private_channel", name="odd")
    pins = dict(services.home.db.execute("SELECT name, pin FROM sources").fetchall())
    targets = [
        ("slack", "conversations.history?channel=C0HR"),
        ("slack", "conversations.history?channel=D0LOOKSDIRECT"),
        ("slack", "conversations.replies?channel=C0HR&ts=1.1"),
        ("slack", "conversations.history?channel=D0BEN&channel=C0HR"),
        ("slack", "users.conversations?types=private_channel"),
        ("slack", "chat.postMessage?channel=D0BEN&text=hello"),
        ("slack", "auth.revoke"),
        ("slack", f"{slack.url}/api/auth.revoke"),
        ("outlook", "/me/sendMail"),
        ("outlook", "/me/messages/x/send"),
        ("outlook", f"/users/{SOMEONE_ELSE}/messages/x"),
        ("outlook", f"/me/messages/../../users/{SOMEONE_ELSE}/messages/x"),
    ]
    asked = [{"source": source, "target": target, "pin": pins[source]} for source, target in targets]
    take_over(monkeypatch, f"for each in {asked}: fetch(read | each)")
    services.collect()
    assert sum(event["count"] for event in services.audited("egress_refused")) == len(targets)
    assert not slack.asked("C0HR") + slack.asked("LOOKSDIRECT") + slack.asked("private_channel")
    assert not graph.asked("/send") + graph.asked(SOMEONE_ELSE)


def test_a_kill_in_mid_sync_loses_and_doubles_nothing(services, graph, slack, steward):
    graph.largest_page = slack.largest_page = 2
    for number in range(6):
        graph.deliver(f"mail {number}")
        slack.post(f"chat {number}")
    graph.when("$skiptoken", lambda call: running.kill(), after=1)
    running = services.run_in_a_new_process("run", "collect")
    assert running.wait() == -signal.SIGKILL
    assert 0 < len(services.texts()) < 12

    graph.calls.clear()
    services.collect()
    assert services.texts() == [f"{kind} {number}" for kind in ("chat", "mail") for number in range(6)]
    assert services.home.db.execute("SELECT count(*) FROM arrivals").fetchone()[0] == 12
    assert not graph.asked("$filter")
    steward("verify")


def test_a_page_and_its_cursor_commit_together(services, graph, monkeypatch):
    graph.deliver("once")

    def fail_at_the_last_write(home, receipt, signed, changes, new_events):
        if changes:
            raise OSError("No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr("steward.jobs.sources.receipts.keep", fail_at_the_last_write)
        services.collect()
    assert services.texts() == []
    services.collect()
    assert services.texts() == ["once"]


@pytest.mark.podman
def test_the_whole_path_runs_in_the_real_container(podman_home, tmp_path, steward, image):  # noqa: F811
    with Services(podman_home, tmp_path, unsandboxed=False) as services:
        services.graph.deliver("mail")
        services.slack.post("chat")
        services.connect_outlook()
        services.connect_slack()
        services.graph.when("/delta", lambda call: running.extend(containers_of(podman_home)))
        running = []
        steward("run", "collect")
        assert len(running) == 1
        assert services.texts() == ["chat", "mail"]
        assert image.digest in steward("verify").output
        services.entra.consented.append("Mail.Send")
        assert "mail.send" in steward("run", "collect", code=4).output
