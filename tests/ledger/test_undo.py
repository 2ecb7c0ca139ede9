import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from steward.base.errors import Refused
from steward.evidence.owner import priorities
from steward.ledger import corrections, rows
from steward.ledger.listing import get_item, list_items
from steward.ledger.transitions import Change
from steward.operations import memory
from steward.store import undo_log
from tests.judging import raise_item, reply
from tests.world import ME, store


@pytest.fixture
def ids(home):
    return [raise_item(home, sender=f"p{number}@firm.example")[1] for number in range(3)]


def statuses(home):
    return {item.id: item.status for item in list_items(home, everything=True)}


def test_undo_after_adding_removes_what_was_added(home, steward, ids):
    steward("done", ids[0])
    steward("add", "Water the plants")
    assert "off your list" in steward("undo").output
    assert statuses(home) == {ids[0]: "done", ids[1]: "open", ids[2]: "open"}
    assert "undone already" in steward("undo", 2).output


def test_several_items_finished_at_once_come_back_at_once(home, steward, ids):
    steward("done", *ids)
    undone = json.loads(steward("undo", "--json").stdout)
    assert [undone["id"], *undone["others"]] == ids
    assert set(statuses(home).values()) == {"open"}


def test_a_named_undo_takes_back_that_action_and_does_nothing_twice(home, steward, ids):
    (first,) = json.loads(steward("done", ids[0], "--json").stdout)
    steward("ignore", ids[1])
    steward("undo", first["correction"])
    assert json.loads(steward("undo", first["correction"], "--json").stdout)["correction"] is None
    assert statuses(home) == {ids[0]: "open", ids[1]: "ignored", ids[2]: "open"}


def test_an_undo_that_one_item_refuses_changes_none(home, steward, ids):
    first, *_ = json.loads(steward("done", *ids, "--json").stdout)
    steward("reopen", ids[0])
    steward("undo", first["correction"], code=3)
    assert statuses(home) == {ids[0]: "open", ids[1]: "done", ids[2]: "done"}


@pytest.mark.parametrize("way_back", [["undo"], ["unmerge", 1], ["unmerge", 2], ["reopen", 2]])
def test_undoing_or_parting_a_merge_takes_back_the_inherited_pin(home, steward, ids, way_back):
    steward("pin", 2, "high")
    steward("merge", 1, 2)
    assert (get_item(home, 1).pinned, get_item(home, 1).merged) == (True, ("2",))
    steward(*way_back)
    assert {item.id: item.pinned for item in list_items(home)} == {"1": False, "2": True, "3": False}


def test_parting_a_merge_leaves_a_pin_that_the_owner_set(home, steward, ids):
    steward("pin", 2, "high")
    steward("merge", 1, 2)
    steward("pin", 1, "medium")
    steward("unmerge", 1)
    assert get_item(home, 1).pinned


def test_an_added_item_that_holds_another_is_not_removed(steward, ids):
    steward("add", "Water the plants")
    steward("merge", 4, 1)
    assert "steward unmerge 4" in steward("undo", 1, code=3).output


def test_undoing_a_rejected_closure_suggests_it_again(home, steward):
    message, item_id = raise_item(home)
    steward("pin", item_id, "high")
    reply(home, "close", message, sender=ME)
    steward("reopen", item_id)
    steward("undo")
    assert get_item(home, item_id).closure_suggested


def test_undo_passes_over_the_corrections_of_a_forgotten_item(home, steward, ids):
    steward("done", ids[0])
    steward("done", ids[1])
    steward("forget", get_item(home, ids[1]).sources[0], "--yes")
    steward("undo")
    assert statuses(home) == {ids[0]: "open", ids[2]: "open"}


item = st.sampled_from([1, 2, 3])
plain = st.builds(Change, st.sampled_from(["done", "ignore", "reopen", "unpin", "keep", "dismiss"]))
actions = st.one_of(
    st.tuples(st.just(corrections.correct), st.lists(item, min_size=1, max_size=3), plain),
    st.tuples(st.just(corrections.correct), st.tuples(item), st.just(Change("pin", tier="high"))),
    st.tuples(st.just(corrections.merge), st.sampled_from([1, 2]), st.just([3])),
    st.tuples(st.just(corrections.merge), st.just(3), st.just([1, 2])),
    st.tuples(st.just(corrections.unmerge), item),
    st.tuples(st.just(corrections.add), st.sampled_from(["One", "Two"])),
    st.tuples(st.just(lambda home, each: corrections.edit(home, each, title="Mine", due="friday")), item),
)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(actions, max_size=7))
def test_each_undo_restores_the_ledger_as_it_was_before_one_action(home, ids, actions):
    def ledger():
        everything = [each for (each,) in home.db.execute("SELECT id FROM obligations")]
        return [(rows.state_of(home, each), rows.load_one(home, each)) for each in everything]

    earlier = []
    for act, *arguments in actions:
        before = ledger()
        try:
            act(home, *arguments)
        except Refused:
            assert ledger() == before
        if ledger() != before:
            earlier.append(before)
    for before in reversed(earlier):
        corrections.undo(home)
        assert ledger() == before


def test_undo_walks_back_through_priorities_and_items_alike(home, steward):
    store(home, "Hello.", sender="kim@agent.example", sender_name="Kim Osei")
    _, item_id = raise_item(home, "Could you sign the office lease renewal?", sender="kim@agent.example")
    steward("priority", "add", "Office lease renewal")
    steward("priority", "add", "Office lease renewal", "--person", "kim osei")
    steward("done", item_id)
    steward("priority", "drop", "Office lease renewal")

    assert "is a priority again" in steward("undo").output and statuses(home) == {item_id: "done"}
    steward("undo")
    assert get_item(home, item_id).tier == "high"
    assert "no longer names kim@agent.example" in steward("undo").output
    assert [each.people for each in priorities.active(home)] == [()] and get_item(home, item_id).tier != "high"
    steward("undo")
    assert priorities.active(home) == [] and get_item(home, item_id).priority is None
    assert "nothing to undo" in steward("undo", code=2).output


def test_a_dropped_preference_comes_back_as_it_was_written(home, steward):
    (home.path / "preferences.md").write_text("- lower from sam@firm.example\n")
    steward("prefs", "drop", "sam@firm.example")
    steward("undo")
    assert (home.path / "preferences.md").read_text().endswith("\n- lower from sam@firm.example\n")


@pytest.fixture
def two_pages(home, steward):
    """Two people who each have a page with a note and a claim. Calling it describes the pages and the links."""
    for address, name in (("kim@agent.example", "Kim Osei"), ("ko@home.example", "K Osei")):
        store(home, "Hello.", sender=address, sender_name=name)
        for _ in range(2):
            store(home, "Hello again.", sender=ME, to=[address])
    steward("run", "memory")
    for address in ("kim@agent.example", "ko@home.example"):
        memory.add_note(home, address, f"Met {address[:2]} in May.")
        memory.add_claim(home, address, f"Likes {address[:2]} tea.")

    def described():
        claims = "SELECT title, notes, text FROM pages JOIN claims ON page = name WHERE party IS NOT NULL"
        queries = (claims, "SELECT * FROM identity_links")
        return [sorted(map(tuple, home.db.execute(query))) for query in queries]

    return described


def test_undoing_a_link_or_a_separation_restores_the_pages_with_their_notes(steward, two_pages):
    apart = two_pages()
    steward("people", "link", "Kim", "ko@home.example")
    together = two_pages()
    assert together != apart
    steward("people", "separate", "kim@agent.example", "ko@home.example")
    assert "one person again" in steward("undo").output and two_pages() == together
    assert "no longer linked" in steward("undo").output and two_pages() == apart


def test_a_link_is_not_undone_from_under_a_later_one_nor_after_its_person_is_forgotten(home, steward, two_pages):
    with undo_log.one_action(home) as action:
        memory.decide_identities(home, [("kim@agent.example", "ko@home.example")], same=True)
    store(home, "Hello.", sender="osei@club.example")
    steward("people", "link", "ko@home.example", "osei@club.example")
    assert "changed since" in steward("undo", str(action.number), code=3).output
    steward("forget", "--person", "kim@agent.example", "--yes")
    assert "undone already" in steward("undo", str(action.number)).output
    assert "Osei" not in str([tuple(row) for row in home.db.execute("SELECT * FROM undo_log")])
