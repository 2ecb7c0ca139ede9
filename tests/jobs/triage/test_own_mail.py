"""The owner never waits on themselves."""

import pytest

from steward.ledger.listing import list_items
from steward_agent.triage.builtin import propose
from tests.judging import judge
from tests.world import ME, store

BEN = "ben@firm.example"


@pytest.mark.parametrize(("to", "waits_on"), [([ME], []), ([ME.replace("@", "+notes@")], []), ([ME, BEN], [BEN])])
def test_the_owners_own_address_among_the_recipients_is_not_asked(home, to, waits_on):
    store(home, "Could you please send me the signed lease by Friday?", sender=ME, to=to)
    assert judge(home, lambda batch: propose(batch).model_dump(mode="json")) == [None]
    assert [item.counterparty for item in list_items(home, maybes=True)] == waits_on
