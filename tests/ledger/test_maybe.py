import json

import pytest

from steward.ledger.listing import get_item, list_items
from steward.operations.brief.today import today
from tests.judging import follow_up, judge, proposal, raise_item, raised, reply
from tests.world import ME, store

SIGNALS = [{"name": "sent to many", "weight": -2}, {"name": "it asks a question", "weight": 1}]
DOUBTED = {"maybe": True, "confidence": 0.4, "signals": SIGNALS}


def judge_again(home, message, **fields):
    home.db.execute("DELETE FROM progress WHERE message = ?", (message.id,))
    assert judge(home, lambda batch: proposal(batch, {message.ref: raised(message, **fields)})) == [None]


def test_a_maybe_is_low_and_last_and_only_counted_in_the_brief_and_the_list(home, steward):
    steward("priority", "add", "Atlas launch", "--person", "ben@firm.example")
    _, doubted = raise_item(home, "Anyone for the Atlas launch?", item=DOUBTED | {"due": "2027-03-10"})
    _, listed = raise_item(home, sender="eve@elsewhere.example")
    items = json.loads(steward("list", "--json").stdout)
    assert [(item["id"], item["tier"], item["maybe"]) for item in items] == [
        (listed, "low", False),
        (doubted, "low", True),
    ]
    assert ([item.id for item in today(home).needs_you], today(home).maybe) == ([listed], 1)
    for command in ("today", "list"):
        assert "Anyone" not in (output := steward(command).output) and "`steward maybe`" in output
    assert "Anyone" in steward("maybe").output


def test_show_says_what_weighed(home, steward):
    _, item_id = raise_item(home, item=DOUBTED)
    lines = [" ".join(line.split()) for line in steward("show", item_id).output.splitlines()]
    assert {"Judged 40% likely to need you", "For it asks a question", "Against sent to many"} <= set(lines)


@pytest.mark.parametrize(
    ("command", "status", "judged_again_as_maybe"),
    [(["maybe", "keep"], "open", True), (["reopen"], "open", True), (["maybe", "dismiss"], "ignored", False)],
)
def test_keeping_or_dismissing_outlives_a_new_judging_and_can_be_undone(
    home, steward, command, status, judged_again_as_maybe
):
    message, item_id = raise_item(home, item=DOUBTED)
    steward(*command, item_id)
    assert "No change" in steward(*command, item_id).output
    judge_again(home, message, maybe=judged_again_as_maybe)
    assert (get_item(home, item_id).status, get_item(home, item_id).maybe) == (status, False)
    steward("undo")
    assert (get_item(home, item_id).status, get_item(home, item_id).maybe) == ("open", judged_again_as_maybe)


@pytest.mark.parametrize("command", [["pin", "low"], ["snooze", "friday"], ["edit", "--title", "Mine"]])
def test_a_corrected_item_never_becomes_a_maybe(home, steward, command):
    message, item_id = raise_item(home)
    steward(command[0], item_id, *command[1:])
    judge_again(home, message, maybe=True)
    assert not get_item(home, item_id).maybe


def test_review_takes_one_key_for_each(home, steward):
    ids = [raise_item(home, item={"maybe": True, "confidence": 0.5 - number / 10})[1] for number in range(5)]
    assert "Decided 3 of 5" in steward("maybe", "--review", stdin="y\n?\ny\nu\nn\ns\nd\n").output
    items = [get_item(home, each) for each in ids]
    assert [item.status for item in items] == ["open", "ignored", "open", "done", "open"]
    assert [item.id for item in list_items(home)] == ids[:1]


@pytest.mark.parametrize(
    ("text", "sent", "promoted"),
    [
        ("Any news on this?", {}, True),
        ("Last chance to sign up!", {"bulk": True}, False),
        ("A reminder to all.", {"addressing": "broadcast"}, False),
        ("Please send the figures.", {}, False),
    ],
)
def test_a_personal_chaser_promotes_a_maybe_and_a_mailing_or_copy_does_not(home, text, sent, promoted):
    message, item_id = raise_item(home, "Please send the figures.", item=DOUBTED)
    assert reply(home, "chase", message, text, **sent) is None
    judge_again(home, message, maybe=True)
    assert get_item(home, item_id).maybe != promoted


@pytest.mark.parametrize("venue", ["mail", "dm"])
@pytest.mark.parametrize(
    ("text", "promoted"),
    [("Will do.", True), ("Sure, I’ll look tonight.", True), ("I will not manage it.", False), ("Ha!", False)],
)
def test_the_owners_will_do_promotes_a_maybe(home, venue, text, promoted):
    message, item_id = raise_item(home, item=DOUBTED, venue=venue)
    parent = message.ref if venue == "mail" else None
    store(home, text, sender=ME, conversation=message.conversation, venue=venue, parent=parent, hours_ago=0.5)
    judge(home, proposal)
    assert (get_item(home, item_id).status, get_item(home, item_id).maybe) == ("open", not promoted)


@pytest.mark.parametrize(("answer", "status"), [(["done"], "done"), (["maybe", "keep"], "open"), (["reopen"], "open")])
def test_an_unsure_closure_is_shown_with_its_words_and_accepted_or_rejected_for_good(home, steward, answer, status):
    message, item_id = raise_item(home)
    later = store(home, "See what you make of these.", sender=ME, conversation=message.conversation, hours_ago=0.5)

    def unsure(batch):
        return proposal(batch, follow_ups=[follow_up("close", message, later, sure=False)])

    judge(home, unsure)
    for command in ("today", "maybe"):
        assert "Looks finished: “See what you make of these.”" in steward(command).output
    steward(*answer, item_id)
    home.db.execute("DELETE FROM progress WHERE message = ?", (later.id,))
    judge(home, unsure)
    assert (get_item(home, item_id).status, get_item(home, item_id).closure_suggested) == (status, False)


def suggest_closing(home, **item):
    message, item_id = raise_item(home, item=item)
    later = store(home, "See what you make of these.", sender=ME, conversation=message.conversation, hours_ago=0.5)
    judge(home, lambda batch: proposal(batch, follow_ups=[follow_up("close", message, later, sure=False)]))
    return item_id


def test_what_looks_finished_takes_no_place_in_the_brief_and_is_only_counted_after_its_first_day(home):
    finished, still_due = suggest_closing(home), suggest_closing(home, due="2027-12-01")
    _, strangers = raise_item(home, sender="eve@elsewhere.example")
    assert [item.id for item in list_items(home)] == [still_due, strangers, finished]
    brief = today(home)
    assert [item.id for item in brief.needs_you] == [still_due, strangers]
    assert ([item.id for item in brief.looks_finished], brief.more_looks_finished, brief.more) == ([finished], 0, 0)
    home.db.execute("UPDATE follow_ups SET noticed_at = noticed_at - 5 * 86400")
    assert (today(home).looks_finished, today(home).more_looks_finished) == ([], 1)
