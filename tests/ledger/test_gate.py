import json

import pytest

from steward.ledger import rows
from steward.ledger.corroboration import support
from steward.ledger.listing import get_item
from tests.judging import raise_item, reply
from tests.world import ME, store

ASK = "Could you check the Atlas launch checklist?"


@pytest.fixture
def ben_is_known(home, steward):
    store(home, "Hello.", sender=ME, to=["ben@firm.example"], hours_ago=900)
    steward("priority", "add", "Ship the Atlas launch")


def test_a_known_persons_request_on_a_priority_is_high_until_the_priority_is_dropped(home, steward, ben_is_known):
    _, item_id = raise_item(home, ASK)
    assert get_item(home, item_id).why == "On your priority “Ship the Atlas launch”"
    assert get_item(home, item_id).tier == "high"
    steward("priority", "drop", "ship the atlas launch")
    assert (get_item(home, item_id).tier, get_item(home, item_id).priority) == ("medium", None)


@pytest.mark.parametrize("sent", [{"sender": "ceo@elsewhere.example"}, {"dmarc_failed": True}])
def test_a_stranger_or_a_forged_colleague_cannot_name_drop(home, ben_is_known, sent):
    _, item_id = raise_item(home, f"URGENT from the CEO. {ASK}", item={"priority": 1, "due": "2027-03-10"}, **sent)
    assert get_item(home, item_id).tier == "low"


def test_a_judge_cannot_corroborate_its_own_link(home, ben_is_known):
    _, item_id = raise_item(home, "Can you book lunch?", item={"priority": 1, "title": "Ship the Atlas launch"})
    item = get_item(home, item_id)
    assert item.tier == "medium"
    assert "does not bear out" in item.why


def test_a_stranger_in_the_thread_cannot_lift_a_colleagues_item(home, ben_is_known):
    store(home, "This is about the Atlas launch.", sender="eve@evil.example", conversation="t", hours_ago=2)
    _, item_id = raise_item(home, "Can you book lunch?", conversation="t")
    assert get_item(home, item_id).tier == "medium"


def test_a_priority_stated_later_links_at_once_and_naming_a_person_makes_them_known(home, steward):
    _, item_id = raise_item(home, "Can you sign the lease?", sender="kim@agent.example")
    steward("priority", "add", "Office lease renewal")
    assert get_item(home, item_id).tier == "low"
    steward("priority", "add", "office lease renewal", "--person", "Kim <KIM@agent.example>")
    assert get_item(home, item_id).tier == "high"


@pytest.mark.parametrize(
    ("priority", "conversation", "linked"),
    [
        ("Hire a staff engineer", "Two engineers applied; the hiring panel meets soon", True),
        ("Hire a staff engineer", "All staff must attend", False),
        ("Ship Atlas by March", "is atlas ready?", True),
        ("Ship Atlas by March", "We ship in March", False),
        ("Atlas launch", "Any news on Atlas?", True),
        ("Customer onboarding revamp", "A customer rang", False),
        ("Finish Elm Wharf", "There is an elm in the yard", False),
        ("Harbor Point facade", "Parking at Harbor Point is closed", False),
        ("Harbor Point facade", "#harbor-point\nwho has the gate key?", False),
        ("Harbor Point facade", "The Harbor Point facade panels are late", True),
        ("Harbor Point facade", "Facade samples for Harbor arrived", True),
        ("harbor point facade", "Lunch at Harbor Point?", False),
        ("Harbor Point Facade Repair", "Lunch at Harbor Point?", False),
        ("Harbor Point Facade Repair", "Harbor Point Facade", True),
        ("Mend the Saint Mary Hospital roof", "Parking at Saint Mary Hospital", False),
        ("Riverside drainage", "Who has the keys to Riverside?", False),
        ("Renew Acme contract", "Shall we renew Acme?", True),
        ("Finish Elm Wharf", "Who has the keys to Elm Wharf?", True),
        ("Elm Wharf launch", "Any news on Elm Wharf?", True),
        ("Q3 budget", "Budget numbers attached", True),
        ("東京移転", "来週の東京移転について", True),
        ("!!!", "anything at all !!!", False),
    ],
)
def test_corroboration_takes_a_name_or_two_terms(priority, conversation, linked):
    assert bool(support(priority, conversation)) == linked


@pytest.mark.parametrize(
    ("subject", "aside", "request_", "tier"),
    [
        ("Lunch", "I sat next to the Atlas people.", "Can you book a table?", "medium"),
        ("Atlas", "", "Can you book a room?", "high"),
        ("Rooms", "", "Can you book a room for Atlas?", "high"),
    ],
)
def test_a_name_dropped_in_passing_bears_nothing_out(home, ben_is_known, subject, aside, request_, tier):
    text = f"{'It has been a long and busy week here. ' * 12}{aside} {request_}"
    _, item_id = raise_item(home, text, subject=subject, item={"quote": request_, "priority": 1})
    assert get_item(home, item_id).tier == tier


@pytest.mark.parametrize(("full_member", "tier"), [(True, "high"), (False, "medium")])
def test_a_full_member_is_known_at_their_profiles_address(home, ben_is_known, full_member, tier):
    row = ("U0KIM", "Kim", "kim@firm.example", full_member)
    home.db.execute("INSERT INTO parties (id, name, email, full_member) VALUES (?, ?, ?, ?)", row)
    _, item_id = raise_item(home, ASK, sender="kim@firm.example")
    assert get_item(home, item_id).tier == tier


def test_an_identity_linked_to_a_known_one_is_known(home, steward, ben_is_known):
    _, item_id = raise_item(home, ASK, sender="ben@home.example")
    assert get_item(home, item_id).tier == "low"
    steward("people", "link", "ben@firm.example", "ben@home.example")
    steward("run", "review")
    assert get_item(home, item_id).tier == "high"


@pytest.mark.parametrize(
    ("sent", "tier"),
    [
        ({"sender": "kim@firm.example"}, "medium"),
        ({"sender": "kim@firm.example", "addressing": "broadcast"}, "low"),
        ({"sender": "kim@firm.example", "dmarc_failed": True}, "low"),
        ({"sender": "kim@notfirm.example"}, "low"),
        ({"sender": "kim@gmail.com"}, "low"),
    ],
)
def test_a_colleague_is_no_stranger_and_still_does_not_pass_the_gate(home, steward, ben_is_known, sent, tier):
    steward("init", "--name", "Ada Byrne", "--me", "ada@gmail.com")
    store(home, "This is about the Atlas launch.", sender=ME, conversation="t", hours_ago=2)
    _, item_id = raise_item(home, ASK, conversation="t", **sent)
    assert (get_item(home, item_id).tier, get_item(home, item_id).priority) == (tier, "Ship the Atlas launch")


@pytest.mark.parametrize("way_back", ["reopen", "undo", "chase"])
def test_an_item_that_comes_back_meets_the_priorities_stated_meanwhile(home, steward, ben_is_known, way_back):
    message, item_id = raise_item(home, "Could you sign the office lease renewal?")
    if way_back == "chase":
        rows.lapse(home, int(item_id), "quiet")
    else:
        done = json.loads(steward("done", item_id, "--json").output)
    steward("priority", "add", "Office lease renewal")
    if way_back == "chase":
        reply(home, "chase", message, "It is still unsigned.", hours_ago=0.1)
    else:
        steward(way_back, item_id if way_back == "reopen" else str(done[0]["correction"]))
    assert get_item(home, item_id).tier == "high"
