import subprocess
import sys
from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from steward.base.clock import DAY
from steward.evidence import messages
from steward.jobs.lifecycle import retention
from steward.jobs.lifecycle.notice import GRACE, LONGEST_STEP, Spans, advance
from steward.ledger.listing import list_items
from steward.recall import index
from steward.store import audit
from steward.store.home import Home
from tests.jobs.lifecycle.disk import traces
from tests.judging import raise_item, reply
from tests.memory.office import say, text_of
from tests.world import NOW, store


def run(home, days, **settings):
    then = Home(home.path, replace(home.settings, now=(NOW + timedelta(days=days)).isoformat(), **settings))
    try:
        return retention.run(then)
    finally:
        then.close()


def judged(home, text="Old news.", *, days_ago=40, jobs=("triage", "memory"), state="done", collected=True):
    message = store(home, text, hours_ago=24 * days_ago, collected=collected)
    for job in jobs:
        home.db.execute("INSERT INTO progress (job, message, state) VALUES (?, ?, ?)", (job, message.id, state))
    return message


def states(home, *stored):
    return [messages.get(home, each.ref).state for each in stored]


def test_the_first_purge_follows_three_days_of_warning_and_keeps_metadata_and_quotes(office):
    old = say(office, "The fit-out budget is $48,000. Regards from zanzibar.", days_ago=40, collected=True)
    index.catch_up(office)
    for days in (0, 0, 2.9):
        assert "From Sat 13 Mar 2027, retention will clear the text of 1 message" in run(office, days).problems[0]
    assert (len(retention.warnings(office)), states(office, old)) == (1, ["present"])

    report = run(office, 3)
    assert (report.counts, report.problems, retention.warnings(office)) == ({"cleared": 1}, [], [])
    assert messages.get(office, old.ref) == replace(old, text="", state="cleared")
    assert "The fit-out budget is $48,000." in text_of(office)
    assert traces(office.path, "zanzibar") == []
    assert [each.action for each in audit.events(office, action="retention")] == [
        "retention_cleared",
        "retention_warned",
    ]


def test_what_is_imported_recent_or_not_judged_stays(home):
    kept = [
        judged(home, collected=False),
        judged(home, days_ago=20),
        judged(home, jobs=["triage"]),
        judged(home, jobs=["memory"]),
        judged(home, state="set_aside"),
    ]
    due = judged(home)
    run(home, 0, triage_days=90), run(home, 3, triage_days=90)
    assert states(home, *kept, due) == ["present"] * 5 + ["cleared"]


def test_the_sources_of_an_item_stay_until_it_is_closed(home, steward):
    raiser, item = raise_item(home, collected=True, hours_ago=24 * 29)
    reply(home, "chase", raiser, "Any news?", collected=True, hours_ago=24 * 28)
    home.db.execute("INSERT INTO progress (job, message, state) SELECT 'memory', id, 'done' FROM messages")
    steward("snooze", item, "30d")
    assert [run(home, days).counts for days in (3, 6)] == [{}, {}]
    steward("done", item)
    assert [run(home, days).counts for days in (6, 9)] == [{}, {"cleared": 2}]
    assert list_items(home, everything=True)[0].quote == raiser.text


def test_zero_keeps_all_and_an_idle_run_writes_nothing(home):
    old = judged(home)
    run(home, 0, retention_days=0)
    before = home.db.execute("PRAGMA data_version").fetchone()[0]
    assert [run(home, days, retention_days=0).problems for days in (0, 5)] == [[], []]
    assert (states(home, old), home.db.execute("PRAGMA data_version").fetchone()[0]) == (["present"], before)


@pytest.mark.parametrize("change", [{"retention_days": 5}, {"imported_retention_days": 5}])
def test_a_shorter_span_brings_a_new_warning(home, change):
    judged(home), run(home, 0), run(home, 3)
    recent = judged(home, days_ago=10, collected="retention_days" in change)
    assert "will clear" in run(home, 4, **change).problems[0]
    assert states(home, recent) == ["present"]
    assert run(home, 7, **change).counts == {"cleared": 1}


def test_a_clock_that_jumps_clears_nothing_and_one_that_stays_there_warns_first(home):
    judged(home), run(home, 0), run(home, 3)
    recent = judged(home, days_ago=0)
    assert "will clear" in run(home, 400).problems[0]
    assert [run(home, days).problems for days in (4, 8)] == [[], []]
    run(home, 400), run(home, 401)
    assert states(home, recent) == ["present"]
    assert run(home, 403).counts == {"cleared": 1}


def test_someone_who_runs_it_once_a_month_still_has_what_was_announced_cleared(home):
    old, recent = judged(home), judged(home, days_ago=5)
    run(home, 0), run(home, 30)
    assert states(home, old, recent) == ["cleared", "present"]


@given(st.lists(st.floats(-400, 400), min_size=1, max_size=12))
def test_the_clock_that_clears_is_never_ahead_of_now_or_far_past_one_seen_before(days):
    notice, seen = None, []
    for now in (day * DAY for day in days):
        notice, clock = advance(notice, now, Spans(30, 0))
        if clock is not None:
            assert min(seen) + GRACE <= now
            assert clock <= min(now, max(seen) + LONGEST_STEP + 1)
        seen.append(now)


def test_the_warning_is_light_enough_for_the_brief():
    script = "import sys, steward.jobs.lifecycle.retention; print({'pydantic', 'jinja2', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
