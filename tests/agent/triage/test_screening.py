"""Which batches need no call to a language model."""

import pytest

from steward_agent.triage.screening import is_surely_nothing
from steward_protocol.triage import Anchor, OpenItem, TriageBatch
from tests.agent.triage.talk import OWNER, script


def screened(*lines, items=(), **place):
    return is_surely_nothing(TriageBatch(owner=OWNER, messages=script(*lines, **place).messages, open_items=items))


@pytest.mark.parametrize("text", ["the lift is working again", "thanks, that was a good session"])
def test_plain_news_is_nothing(text):
    assert screened(f"Ada Lin: {text}", venue="channel")


@pytest.mark.parametrize(
    "line",
    [
        "Ada Lin: Could you sign the lease?",
        "me: I'll send the rota tomorrow.",
        "Ada Lin: Schick mir den Vertrag bis Freitag.",
        "Ada Lin: Mándame el contrato antes del viernes.¶This mail and the files with it are for the addressee only.",
        "Ada Lin: 金曜日までに契約書を送ってください",
    ],
)
def test_a_request_a_promise_and_another_language_are_never_nothing(line):
    assert not screened(line)


def test_any_reply_may_settle_an_open_item():
    item = OpenItem(anchor=Anchor(ref="m0", kind="waiting"), title="Lift", quote="Is it fixed?", counterparty=None)
    assert not screened("Ada Lin: the lift is working again", items=[item])
