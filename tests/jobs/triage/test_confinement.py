import pytest

from tests.judging import raise_item, triage_leases
from tests.world import store


@pytest.mark.parametrize(
    ("sent", "shown"), [({}, True), ({"sender": "eve@evil.example"}, False), ({"dmarc_failed": True}, False)]
)
def test_an_item_of_another_conversation_is_shown_only_beside_its_own_partys_message(home, sent, shown):
    raise_item(home, "Please send the marzipan inventory. The gate code is 4471.", conversation="first")
    store(home, "Any news of the inventory?", conversation="second", hours_ago=0.5, **sent)
    batch = str(triage_leases(home).lease())
    assert "Any news" in batch and ("marzipan" in batch) == shown
