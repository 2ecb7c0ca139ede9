import json

import pytest

from steward.evidence import intake
from steward.ledger.listing import get_item, list_items
from steward.store import audit
from tests.judging import envelope, follow_up, judge, proposal, raise_item, raised, reply, triage_leases
from tests.world import ME, store


def judge_again(home, message):
    home.db.execute("DELETE FROM progress")
    return judge(home, lambda batch: proposal(batch, {message.ref: raised(message, title="New words")}))


@pytest.mark.parametrize(
    ("command", "status", "tier"),
    [
        (["done"], "done", None),
        (["ignore"], "ignored", None),
        (["snooze", "next", "week"], "snoozed", None),
        (["pin", "HIGH"], "open", "high"),
    ],
)
def test_a_correction_outlives_a_new_judging_and_its_repeat_is_a_no_op(home, steward, command, status, tier):
    message, item_id = raise_item(home)
    steward(command[0], item_id, *command[1:])
    events = audit.check_chain(home).length
    assert "No change" in steward(command[0], item_id, *command[1:]).output
    assert judge_again(home, message) == [None]
    (item,) = list_items(home, everything=True)
    assert (item.id, item.status, item.tier, item.title) == (item_id, status, tier, "New words")
    assert audit.check_chain(home).length == events


def test_a_correction_made_while_the_batch_is_out_wins(home, steward):
    message, item_id = raise_item(home)
    answer = store(home, "Sent.", sender=ME, conversation=message.conversation, hours_ago=0.5)
    leases = triage_leases(home)
    lease = leases.lease()
    steward("ignore", item_id)
    late = {"verdicts": [{"ref": answer.ref}], "follow_ups": [follow_up("close", message, answer)]}
    assert leases.answer(lease.id, envelope(late)) is None
    assert get_item(home, item_id).status == "ignored"


def test_a_reopened_item_is_closed_again_only_by_a_new_message(home, steward):
    message, item_id = raise_item(home)
    answer = store(home, "Sent.", sender=ME, conversation=message.conversation, hours_ago=0.5)

    def closing(batch):
        return proposal(batch, {message.ref: raised(message)}, [follow_up("close", message, answer)])

    judge(home, closing)
    assert get_item(home, item_id).status == "done"
    steward("reopen", item_id)
    home.db.execute("DELETE FROM progress")
    home.db.execute("DELETE FROM follow_ups")
    assert judge(home, closing) == [None]
    assert get_item(home, item_id).status == "open"
    reply(home, "close", message, sender=ME, hours_ago=0.1)
    assert get_item(home, item_id).status == "done"


def test_closing_a_pinned_item_is_only_suggested(home, steward):
    message, item_id = raise_item(home)
    steward("pin", item_id, "high")
    reply(home, "close", message, sender=ME)
    assert "Looks finished" in steward("list").output
    steward("reopen", item_id)
    item = get_item(home, item_id)
    assert (item.tier, item.closure_suggested) == ("high", False)


def test_a_chaser_joins_an_ignored_item_and_leaves_it_ignored(home, steward):
    message, item_id = raise_item(home)
    steward("ignore", item_id)
    assert reply(home, "chase", message, "Any news?") is None
    (item,) = list_items(home, everything=True)
    assert (item.status, len(item.sources)) == ("ignored", 2)


def test_several_items_are_corrected_together_or_not_at_all(home, steward):
    (_, first), (_, second) = raise_item(home), raise_item(home)
    steward("ignore", second)
    assert f"steward reopen {second}" in steward("done", first, second, code=3).output
    assert "no item" in steward("done", first, "9" * 30, code=2).output
    assert get_item(home, first).status == "open"


def test_merging_pools_sources_dates_and_pins_and_can_be_parted(home, steward):
    first_message, first = raise_item(home)
    second_message, second = raise_item(home, item={"due": "2027-03-12"})
    steward("pin", second, "high")
    steward("merge", first, second)
    (item,) = list_items(home, everything=True)
    assert (item.sources, str(item.due), item.tier) == ((first_message.ref, second_message.ref), "2027-03-12", "high")
    steward("merge", second, first, code=3)
    steward("merge", first, first, code=2)
    steward("reopen", second)
    assert len(list_items(home)) == 2


def test_undo_walks_back_one_correction_at_a_time(home, steward):
    _, item_id = raise_item(home)
    (pinned,) = json.loads(steward("pin", item_id, "high", "--json").stdout)
    steward("done", item_id)
    steward("undo", pinned["correction"], code=3)
    steward("undo")
    assert get_item(home, item_id).tier == "high"
    steward("undo")
    assert get_item(home, item_id).tier == "medium"
    steward("undo", code=2)


def test_undoing_a_snooze_keeps_a_closure_that_came_since(home, steward):
    message, item_id = raise_item(home)
    steward("snooze", item_id, "friday")
    reply(home, "close", message, sender=ME)
    steward("undo")
    assert get_item(home, item_id).status == "done"


def test_a_snooze_ends_by_the_clock(home, steward, monkeypatch):
    _, item_id = raise_item(home)
    steward("snooze", item_id, "yesterday", code=2)
    steward("snooze", item_id, "whenever", code=2)
    steward("snooze", item_id, "friday")
    assert json.loads(steward("list", "--json").stdout) == []
    monkeypatch.setenv("STEWARD_NOW", "2027-03-12T00:00Z")
    assert [item["id"] for item in json.loads(steward("list", "--json").stdout)] == [item_id]


def test_the_owner_can_add_an_item_once(home, steward):
    steward("priority", "add", "Atlas launch")
    for _ in range(2):
        steward("add", "Draft the Atlas launch post", "--due", "friday")
    (item,) = list_items(home)
    assert (item.kind, item.tier, str(item.due), item.sources) == ("promise", "high", "2027-03-12", ())
    assert "You added it" in steward("show", item.id).output


def test_only_quiet_undated_unpinned_items_lapse_and_a_chaser_revives_one(home, steward):
    old = {"hours_ago": 25 * 24}
    message, quiet = raise_item(home, **old)
    _, dated = raise_item(home, item={"due": "2027-03-05"}, **old)
    _, pinned = raise_item(home, **old)
    _, recent = raise_item(home)
    steward("pin", pinned, "low")
    steward("run", "review")
    assert {item.id for item in list_items(home)} == {dated, pinned, recent}
    reply(home, "chase", message, "Any news?")
    steward("run", "review")
    assert get_item(home, quiet).status == "open"


@pytest.mark.parametrize("state", ["deleted", "forgotten"])
def test_an_erased_message_leaves_no_words_in_the_ledger(home, steward, state):
    message, item_id = raise_item(home, "Please send the zebra figures.")
    steward("pin", item_id, "high")
    with home.transaction():
        intake.erase(home, [message.id], state)
    assert "zebra" not in steward("list", "--all", "--json").output
    assert len(list_items(home)) == (state == "deleted")


def test_an_item_that_others_were_merged_into_outlives_a_judge_who_no_longer_raises_it(home, steward):
    _, kept = raise_item(home)
    other, merged = raise_item(home)
    steward("merge", kept, merged)
    judge_again(home, other)
    assert [item.id for item in list_items(home)] == [kept]


def test_a_sender_with_no_address_is_shown_by_name(home):
    _, item_id = raise_item(home, sender="", sender_name="Front Desk")
    assert get_item(home, item_id).counterparty_name == "Front Desk"


def test_an_edit_outlives_a_new_judging_and_a_chasers_date_and_is_undone_whole(home, steward):
    store(home, "Hello.", sender="kim.oduya@agent.example")
    message, item_id = raise_item(home, item={"due": "2027-03-30"})
    change = ["edit", item_id, "--title", " Send  Kim the lease ", "--due", "friday", "--person", "kim"]
    steward(*change)
    assert "No change" in steward(*change).output
    reply(home, "chase", message, "By Monday, please.", hours_ago=0.4)
    judge_again(home, message)
    item = get_item(home, item_id)
    assert (item.title, str(item.due), item.counterparty_name) == ("Send Kim the lease", "2027-03-12", "Kim Oduya")
    assert "You edited its title, due, person" in steward("show", item_id).output
    steward("undo")
    assert (get_item(home, item_id).title, get_item(home, item_id).counterparty) == ("New words", message.sender)


def test_an_edit_can_take_away_a_date_or_person_and_leaves_earlier_edits(home, steward):
    _, item_id = raise_item(home, item={"due": "2027-03-30"})
    steward("edit", item_id, "--title", "Mine")
    steward("edit", item_id, "--due", "none", "--person", "")
    item = get_item(home, item_id)
    assert (item.title, item.due, item.counterparty) == ("Mine", None, None)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ([], "nothing to change"),
        (["--title", " "], "1 to 300"),
        (["--title", "New", "--due", "whenever"], "whenever"),
        (["--person", "Zed"], "Nobody here"),
        (["--person", "Kim"], "could be Kim A or Kim B"),
    ],
)
def test_a_bad_edit_says_why_and_changes_nothing(home, steward, options, said):
    for sender in ("kim.a@x.example", "kim.b@x.example"):
        _, item_id = raise_item(home, sender=sender)
    before = get_item(home, item_id)
    assert said in steward("edit", item_id, *options, code=2).output
    assert get_item(home, item_id) == before


def test_a_forgotten_person_leaves_edits_and_no_undo_brings_them_back(home, steward):
    store(home, "Hello.", sender="kim@agent.example")
    _, item_id = raise_item(home)
    steward("edit", item_id, "--person", "kim@agent.example")
    steward("done", item_id)
    steward("forget", "--person", "kim@agent.example", "--yes")
    steward("undo")
    assert get_item(home, item_id).counterparty is None
    assert "kim@agent" not in "".join(home.db.iterdump())


def test_judging_an_edited_message_again_keeps_a_chasers_date(home):
    message, item_id = raise_item(home, item={"due": "2027-03-30"})
    chaser = store(home, "By Friday now, please.", conversation=message.conversation, hours_ago=0.5)
    judge(home, lambda batch: proposal(batch, follow_ups=[follow_up("chase", message, chaser, due="2027-03-12")]))
    home.db.execute("DELETE FROM progress WHERE message = ?", (message.id,))
    judge(home, lambda batch: proposal(batch, {message.ref: raised(message, title="New words", due="2027-03-30")}))
    assert (get_item(home, item_id).title, str(get_item(home, item_id).due)) == ("New words", "2027-03-12")
