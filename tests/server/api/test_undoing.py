import pytest

from steward.ledger.listing import get_item
from tests.judging import raise_item

pytestmark = pytest.mark.usefixtures("filled_home")


def test_a_client_undoes_exactly_its_own_action_once(api, home):
    edited = api.post("/v1/obligations/1/edit", json={"title": "Send Cara the budget", "person": "Cara"}).json()[0]
    stated = api.post("/v1/priorities", json={"text": "Quay repairs"}).json()
    linked = api.post("/v1/people/link", json={"first": "ben@firm.example", "second": "dev@firm.example"}).json()
    api.post("/v1/obligations/2/done")
    assert get_item(home, 1).counterparty == "cara@firm.example"
    for action in (edited, stated, linked):
        named = {"correction": action["correction"]}
        answers = [api.post("/v1/undo", json=named).json()["correction"] for _ in range(2)]
        assert answers == [action["correction"], None]
    assert (get_item(home, 1).counterparty, get_item(home, 2).status) == ("ben@firm.example", "done")
    assert [each["text"] for each in api.get("/v1/priorities").json()] == ["Harbour budget"]


def test_maybes_are_listed_and_decided_and_a_merge_is_parted(api, home):
    kept, dismissed = (raise_item(home, item={"maybe": True})[1] for _ in range(2))
    assert {each["id"] for each in api.get("/v1/maybe").json()} == {kept, dismissed}
    api.post(f"/v1/obligations/{kept}/keep")
    api.post(f"/v1/obligations/{dismissed}/dismiss")
    assert api.get("/v1/maybe").json() == [] and get_item(home, dismissed).status == "ignored"
    api.post("/v1/obligations/1/merge", json={"others": [kept]})
    assert [each["id"] for each in api.post("/v1/obligations/1/unmerge").json()] == [kept]
    assert get_item(home, kept).id == kept
