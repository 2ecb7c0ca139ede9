"""A home of the first release meets a judge that scores."""

from datetime import timedelta

import pytest

from steward.ledger import review
from steward.ledger.listing import list_items
from steward.operations.brief.today import today
from steward.store.home import Home
from tests.contract.test_promises import FROZEN, thaw
from tests.judging import judge, proposal


@pytest.fixture
def upgraded(tmp_path):
    thaw(FROZEN[0], tmp_path)
    return Home.open()


def standings(home):
    return {item.id: (item.status, item.pinned, item.sources) for item in list_items(home, everything=True)}


def test_a_judge_that_raises_nothing_empties_nothing_and_the_brief_says_what_moved(upgraded, steward, monkeypatch):
    before = standings(upgraded)
    corrected = {str(item) for (item,) in upgraded.db.execute("SELECT obligation FROM corrections WHERE NOT undone")}
    assert judge(upgraded, proposal) and not judge(upgraded, proposal)
    review.run(upgraded)
    assert standings(upgraded) == before

    maybes = [item for item in list_items(upgraded, maybes=True) if item.maybe]
    assert maybes and corrected and corrected.isdisjoint(item.id for item in maybes)
    assert f"moved {len(maybes)} item" in steward("today").output
    assert "no longer reads it" in steward("show", maybes[0].id).output
    later = upgraded.now() + timedelta(days=8)
    monkeypatch.setattr(Home, "now", lambda _: later)
    assert today(upgraded).moved_to_maybe == []


def test_a_judge_that_raises_everything_adds_nothing_and_renames_only_what_needed_its_subject(upgraded):
    def eager(batch):
        verdicts = []
        for message in (each for each in batch.messages if each.pending):
            kinds = ("promise", "waiting") if message.sender.is_owner else ("ask",)
            raises = [{"kind": kind, "title": "New words", "quote": message.text} for kind in kinds]
            verdicts.append({"ref": message.ref, "raises": raises})
        return {"verdicts": verdicts}

    upgraded.db.execute("UPDATE obligations SET title = 'Send it (re: Quiz)' WHERE id = 11")
    before, titles = standings(upgraded), {item.id: item.title for item in list_items(upgraded)}
    assert set(judge(upgraded, eager)) == {None}
    assert standings(upgraded) == before
    assert {item.id: item.title for item in list_items(upgraded)} == titles | {"11": "New words"}
