from datetime import timedelta

import pytest

from steward.base.errors import BadInput, NotFound
from steward.memory import projects
from steward.recall.filters import Filters
from tests.recall.scenes import chat, claim
from tests.world import ME, NOW, store

MIRA = "mira.sol@firm.example"


def test_person_keeps_what_they_sent_and_what_the_owner_sent_them(home, find):
    hers, mine = store(home, "Budget draft.", sender=MIRA), store(home, "Budget notes.", sender=ME, to=[MIRA])
    store(home, "Mira has the budget.")
    for person in ("mira", "Mira Sol", MIRA.upper()):
        assert set(find("budget", person=person)) == {hers.ref, mine.ref}
    assert find("budget", person="me") == [mine.ref]
    with pytest.raises(NotFound, match="Nobody is known as 'Zed'"):
        find("budget", person="Zed")


def test_project_takes_an_alias_or_a_name_that_memory_lacks(home, find):
    projects.give_name(home, projects.start(home, "Elm Wharf"), "Kestrel")
    elm, oak = store(home, "Elm Wharf budget."), store(home, "Oak Yard budget.")
    assert find("budget", project="kestrel") == [elm.ref]
    assert find("budget", project="Oak Yard") == [oak.ref]


def test_source_tells_mail_slack_and_memory_apart(home, find):
    refs = {"mail": store(home, "Budget").ref, "slack": chat(home, "Budget")[0].ref}
    refs["memory"] = f"claim:{claim(home, 'Budget')}"
    assert {source: find("budget", source=source) for source in refs} == {key: [ref] for key, ref in refs.items()}


def test_filters_apply_before_the_limit_and_include_their_ends(home, find):
    old = store(home, "A long note that names the budget in passing.", hours_ago=90)
    store(home, "Budget", hours_ago=99)
    for _ in range(5):
        store(home, "Budget")
    assert find("budget", limit=1, since=old.at, until=old.at) == [old.ref]


def test_filters_alone_list_the_newest(home, find):
    older, newer = store(home, "One.", sender=MIRA, hours_ago=5), store(home, "Two.", sender=MIRA)
    store(home, "Three.")
    assert find("", person="mira") == [newer.ref, older.ref]
    assert find("") == []


def test_as_of_hides_later_messages_even_as_context(home, find):
    earlier, later = chat(home, "Morning all.", "The merger closes in spring.")
    assert find("merger spring") == [later.ref, earlier.ref]
    assert find("merger spring", as_of=earlier.at) == []


def test_a_replaced_note_is_seen_only_as_of_when_it_stood(home, find):
    written, replaced = NOW - timedelta(days=9), NOW - timedelta(days=2)
    old = claim(home, "Port 80", said_at=written.timestamp(), state="replaced", valid_until=replaced.timestamp())
    new = claim(home, "Port 443", said_at=replaced.timestamp())
    assert find("port") == [f"claim:{new}"]
    assert find("port", as_of=written) == [f"claim:{old}"]


@pytest.mark.parametrize("wrong", [{"source": "fax"}, {"since": NOW, "until": NOW - timedelta(days=1)}])
def test_filters_that_cannot_match_are_refused(wrong):
    with pytest.raises(BadInput):
        Filters(**wrong)
