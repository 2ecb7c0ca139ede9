import time
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from steward.base.settings import Settings
from steward.jobs.running import JOBS
from steward.server.service.schedule import ROUTINES, plan
from steward.store.job_runs import Run
from tests.world import NOW

MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)


def ran(at, jobs=JOBS):
    return dict.fromkeys(jobs, Run(at, 1, 0, 0, {}))


def next_runs(runs, now=NOW, resumes=(), **settings):
    return {each.routine: each.next for each in plan(Settings(**settings), runs, resumes, now)}


def live_through(moments, runs):
    """Each routine that runs, with when, if the service is awake at these moments."""
    done = []
    for now in moments:
        for routine in [routine for routine, due in next_runs(runs, now).items() if due <= now]:
            runs |= ran(now, ROUTINES[routine])
            done.append((routine, now))
    return done


def test_the_defaults_and_the_settings():
    assert next_runs(ran(NOW)) == {"intake": NOW + 30 * MINUTE, "review": NOW + 6 * HOUR, "nightly": NOW + 18 * HOUR}
    changed = next_runs(ran(NOW), intake_minutes=5, review_hours=1, nightly_hour=22)
    assert changed == {"intake": NOW + 5 * MINUTE, "review": NOW + HOUR, "nightly": NOW + 13 * HOUR}


def test_a_day_awake_has_48_intakes_4_reviews_and_a_night():
    done = [routine for routine, _ in live_through((NOW + n * MINUTE for n in range(1, 1441)), ran(NOW))]
    assert [done.count(routine) for routine in ROUTINES] == [48, 4, 1]


@given(st.integers(1, 4000) | st.integers(-4000, -1))
def test_a_sleep_or_a_jump_of_the_clock_owes_one_run_of_each(days):
    woken = NOW + timedelta(days=days)
    assert live_through((woken + n * MINUTE for n in range(20)), ran(NOW)) == [(each, woken) for each in ROUTINES]


def test_running_one_job_by_hand_does_not_put_off_the_rest_of_its_routine():
    assert next_runs(ran(NOW - HOUR) | ran(NOW, ["collect"]))["intake"] <= NOW
    assert next_runs(ran(NOW, ["collect"]))["intake"] == NOW


def test_a_throttled_source_brings_the_intake_forward_but_never_into_a_loop():
    assert next_runs(ran(NOW), resumes=[NOW + 2 * MINUTE, NOW + HOUR])["intake"] == NOW + 2 * MINUTE
    assert next_runs(ran(NOW), resumes=[NOW + MINUTE / 60])["intake"] == NOW + MINUTE / 4
    assert next_runs(ran(NOW), resumes=[NOW - MINUTE, NOW + HOUR])["intake"] == NOW + 30 * MINUTE


@pytest.mark.parametrize("start", [datetime(2027, 3, 26, 12, tzinfo=UTC), datetime(2027, 10, 29, 12, tzinfo=UTC)])
def test_summer_time_neither_skips_nor_repeats_a_night(start, monkeypatch):
    with monkeypatch.context() as zone:
        zone.setenv("TZ", "EET-2EEST,M3.5.0/3,M10.5.0/4")  # Here 03:00 is the hour that goes missing or comes twice.
        time.tzset()
        done = live_through((start + n * HOUR / 2 for n in range(3 * 48)), ran(start))
        nights = [at.astimezone().day for routine, at in done if routine == "nightly"]
    time.tzset()
    assert nights == [start.day + 1, start.day + 2, (start + timedelta(days=3)).day]
