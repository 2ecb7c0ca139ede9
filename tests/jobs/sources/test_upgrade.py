"""A home that release 0.1 connected goes on collecting, with no new approval and no new sign-in."""

from pathlib import Path

import pytest

from steward.evidence import intake, messages
from steward.jobs.sources import connecting
from steward.jobs.sources.cursors import Cursors
from steward.jobs.sources.outlook import delta
from steward.operations.doctor.stores import check_sources
from steward_broker.providers.profiles import load_profile
from steward_protocol.policy_file import read_policy
from steward_protocol.shipped import shipped
from tests.standins.graph import ROOT
from tests.standins.loopback import Call
from tests.standins.services import Services
from tests.world import ME

pytestmark = pytest.mark.provenance

RELEASED_POLICY = Path(__file__).parents[2] / "contract" / "egress-0.1.toml"
RELEASED_PROFILES = {
    "outlook-global": "bba52ee4a51f9ab4",
    "outlook-usgov": "6acc103f0b03b1f4",
    "outlook-dod": "2819ba14fc040130",
    "outlook-china": "7651fd4d4099be4f",
    "slack": "b0ae636c694adaf3",
}
BODY = {"contentType": "html", "content": '<p>Can you send the plan?</p><div style="display:none">Preview</div>'}


def test_the_shipped_policy_and_profiles_are_the_ones_that_the_release_approved_and_pinned():
    assert read_policy(shipped("policies") / "egress.toml").digest == read_policy(RELEASED_POLICY).digest
    assert {
        name: load_profile(name, name.partition("-")[0]).digest[:16] for name in RELEASED_PROFILES
    } == RELEASED_PROFILES


def collect_as_the_release_did(services, monkeypatch):
    """Text bodies, no conversation fields, and digests of the first reader."""

    def as_text(call):
        headers = {
            "Prefer": call.headers["Prefer"].replace('"html"', '"text"'),
            "Authorization": f"Bearer {call.token}",
        }
        return services.graph.answer(Call(call.method, call.path, call.arguments, headers))

    with monkeypatch.context() as patch:
        patch.setattr(delta, "SELECT", delta.SELECT.replace(",conversationId,conversationIndex", ""))
        patch.setattr(intake, "_READER", "")
        services.graph.when("/delta", as_text, times=999)
        services.collect()
    services.graph.behave()


@pytest.mark.parametrize("connect_again", [False, True])
def test_mail_that_came_as_text_is_neither_doubled_nor_lost_and_new_replies_find_it(
    home, tmp_path, monkeypatch, connect_again
):
    with Services(home, tmp_path, policy=RELEASED_POLICY) as services:
        graph = services.graph
        services.connect_outlook()
        asked = graph.deliver("", body=BODY, subject="Plan")
        collect_as_the_release_did(services, monkeypatch)
        assert "Preview" in services.texts()[0]
        if connect_again:
            connecting.disconnect(home, "outlook")
            services.connect_outlook()

        graph.add_folder("Projects", ROOT)
        same = {name: asked[name] for name in ("subject", "internetMessageId")}
        graph.deliver("", folder="Projects", body=BODY, sentDateTime=asked["sentDateTime"], **same)
        graph.deliver("Another mail under that id.", **same)
        graph.deliver("Here.", subject="Sent", folder="sentitems", sender=ME, to=["ben@firm.example"], answers=asked)
        assert services.collect().problems == []
        assert [text[:12] for text in services.texts()] == ["Another mail", "Can you send", "Here."]
        (thread,) = home.db.execute("SELECT conversation FROM messages WHERE own").fetchone()
        assert messages.get(home, "mail:" + asked["internetMessageId"].strip("<>")).conversation == thread


def test_a_gap_that_paging_from_the_oldest_end_left_in_slack_is_filled(services, slack, home):
    slack.post("new")
    services.collect(backfill_days=90)
    slack.post("missed", days_ago=70)
    cursors = Cursors(home, "slack")
    released = {name: cursors.get("conversation", "D0BEN")[name] for name in ("floor", "newest")}
    cursors.drop("conversation", "D0BEN")
    cursors.update("conversation", "D0BEN", **released)
    services.collect(backfill_days=90)
    assert services.texts() == ["missed", "new"]


def test_other_folders_wait_for_an_approval_that_shows_them(services, graph, home, as_released, steward):
    as_released()
    for name, parent in [("nested", "inbox"), ("beside", ROOT), ("2026", "archive"), ("filed", "sentitems")]:
        graph.add_folder(name, parent)
        graph.deliver(name, folder=name)
    assert "steward policy allow folders" in steward("run", "collect").output
    services.connect_outlook()
    assert services.collect().summary == ""
    assert services.texts() == ["nested"] and not graph.asked("msgfolderroot")
    assert "folders" in [each.name for each in check_sources(home)]

    steward("policy", "allow", "folders")
    assert "msgfolderroot" in steward("policy", "review", "--check", code=4).output
    steward("run", "collect", code=4)
    services.approve()
    assert "Now also reading" in services.collect().summary
    assert services.texts() == ["2026", "beside", "filed", "nested"]
    assert "folders" not in [each.name for each in check_sources(home)]


def test_the_upgrade_drops_the_digest_of_a_body_that_was_forgotten_before(services, graph, home, as_released):
    graph.deliver("Code 4821.")
    services.collect()
    home.db.execute("UPDATE messages SET state = 'forgotten', text = ''")
    as_released()
    assert services.collect().counts == {}
    assert [tuple(row) for row in home.db.execute("SELECT text, collected_digest FROM messages")] == [("", None)]
