import json

import pytest

from steward.evidence import identity_links
from steward.memory import checking
from tests.memory.office import BEN, CARA, say, text_of
from tests.world import ME

SLACK, HOME_ADDRESS, LOOKALIKE = "U0BEN1", "ben@home.example", "bena.ito@firm.example"


@pytest.fixture
def bens(office):
    say(office, "Hello from mail, with news.")
    say(office, "Hello from chat, with more news.", sender=SLACK, sender_name="Ben Ito", venue="dm", subject="")
    office.db.execute("UPDATE parties SET full_member = 1, email = ? WHERE id = ?", (BEN, SLACK))
    say(office, "Hello from home.", sender=HOME_ADDRESS, sender_name="Ben Ito")
    say(office, "Hello from someone else.", sender=LOOKALIKE)
    say(office, "Welcome.", sender=ME, to=[LOOKALIKE])
    return office


def listed(steward):
    told = json.loads(steward("people", "--json").stdout)
    pairs = {(each["first"], each["second"]): each["reason"] for each in told["suggestions"]}
    return {tuple(person["identities"]) for person in told["people"]}, pairs


def test_links_are_suggested_never_made_and_a_similar_name_is_not_even_suggested(bens, steward):
    people, suggested = listed(steward)
    assert people == {(BEN,), (SLACK,), (LOOKALIKE,), (CARA,)}
    assert suggested == {(SLACK, BEN): "profile", (SLACK, HOME_ADDRESS): "name", (BEN, HOME_ADDRESS): "name"}


def test_a_confirmed_link_makes_one_page_and_keeps_the_notes_of_both(bens, steward):
    steward("memory", "note", SLACK, "Quick on chat.")
    steward("people", "link", "--profiles")
    page = text_of(bens, "people/ben-ito")
    assert "from chat" in page and "from mail" in page and "Quick on chat." in page
    assert identity_links.identities_of(bens, BEN) == {BEN, SLACK}
    assert len(listed(steward)[1]) == 1
    assert checking.check(bens) == []


def test_a_no_is_remembered_for_the_whole_person(bens, steward):
    steward("people", "link", BEN, SLACK)
    steward("people", "separate", BEN, HOME_ADDRESS)
    say(bens, "Hello again.", sender=HOME_ADDRESS, sender_name="Ben Ito")
    assert listed(steward)[1] == {}


def test_a_link_can_be_undone(bens, steward):
    steward("people", "link", BEN, SLACK)
    steward("people", "link", SLACK, HOME_ADDRESS)
    steward("people", "separate", BEN, SLACK)
    assert {(SLACK,), (BEN, HOME_ADDRESS)} <= listed(steward)[0]
    assert "from chat" not in text_of(bens, "people/ben-ito")


@pytest.mark.parametrize(("other", "told"), [(ME, "is you"), ("no@one.example", "has not seen"), (BEN, "one identity")])
def test_a_link_that_makes_no_sense_is_explained(bens, steward, other, told):
    assert told in steward("people", "link", BEN, other, code=2).stderr
