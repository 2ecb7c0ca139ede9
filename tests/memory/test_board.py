"""The task board."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from steward.base.errors import NotFound, Refused
from steward.memory.notes import job
from tests.callers import agent, calling, later, new_key


def post(call, text="Port the parser", **more):
    return call("board/post", **{"task": "launch", "kind": "handoff", "text": text} | more)["id"]


def test_entries_are_attributed_and_kept_by_task(home, steward):
    post(agent(home), kind="blocker")
    steward("board", "post", "Other Task", "goal", "Tidy up")
    (entry,) = json.loads(steward("board", "read", "launch", "--json").stdout)["entries"]
    assert (entry["author"], entry["kind"], entry["state"]) == ("agent:coder", "blocker", "open")
    assert steward("board").stdout == "other-task: 1 of 1 unresolved\nlaunch: 1 of 1 unresolved\n"
    assert "'handoff'" in steward("board", "post", "launch", "rumour", "x", code=2).stderr


def test_a_cursor_gives_each_change_once(home):
    coder = agent(home)
    first, second = post(coder), post(coder)
    page = coder("board/read", task="launch", limit=1)
    assert ([each["id"] for each in page["entries"]], page["more"]) == ([first], True)
    coder("board/resolve", id=first, text="Done")
    page = coder("board/read", task="launch", after=page["cursor"])
    assert [(each["id"], each["resolution"]) for each in page["entries"]] == [(second, ""), (first, "Done")]
    assert coder("board/read", task="launch", after=page["cursor"]) == page | {"entries": []}


@pytest.mark.parametrize("shared_key", [False, True])
def test_two_racing_claims_have_one_winner(home, shared_key):
    first = agent(home, name="first")
    racers = [first, first if shared_key else agent(home, name="second")]
    start = threading.Barrier(2)

    def race(call, entry):
        start.wait()
        try:
            return call("board/claim", id=entry)["claimed_by"]
        except Refused:
            return None

    with ThreadPoolExecutor(2) as pool:
        for _ in range(30):
            entry = post(first)
            winners = list(filter(None, pool.map(race, racers, [entry, entry])))
            assert winners == [first("board/read", task="launch")["entries"][-1]["claimed_by"]]


def test_a_claim_is_its_holders_until_released_or_lapsed(home):
    holder, rival = agent(home), new_key(home)  # Two keys of one name.
    entry = post(holder)
    holder("board/claim", id=entry, minutes=10)
    for operation in ("board/claim", "board/release", "board/resolve"):
        with pytest.raises(Refused, match="claimed by"):
            calling(home, rival)(operation, id=entry)
    assert holder("board/release", id=entry)["state"] == "open"
    holder("board/claim", id=entry, minutes=10)
    assert calling(later(home, minutes=10), rival)("board/claim", id=entry)["state"] == "claimed"
    assert calling(home)("board/resolve", id=entry)["resolved_by"] == "owner"
    with pytest.raises(Refused, match="resolved by owner"):
        holder("board/claim", id=entry)


def test_an_entry_expires_and_its_number_is_not_used_again(home):
    entry = post(calling(home), hours=1)
    then = later(home, hours=1)
    assert calling(then)("board/tasks") == calling(then)("board/read", task="launch")["entries"] == []
    with pytest.raises(NotFound):
        calling(then)("board/claim", id=entry)
    job.run(then)
    assert "Port the parser" not in "".join(home.db.iterdump())
    assert post(calling(then)) == entry + 1


def test_entries_never_enter_search_or_memory(home, steward):
    post(agent(home), "zebrafish", kind="decision")
    steward("run")
    assert calling(home)("recall/search", query="zebrafish") == calling(home)("notes/list") == []
    assert [line.split('"')[1] for line in home.db.iterdump() if "zebrafish" in line] == ["board_entries"]
