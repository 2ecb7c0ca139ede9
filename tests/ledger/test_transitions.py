from hypothesis import given
from hypothesis import strategies as st

from steward.base.errors import Refused
from steward.ledger.obligation import TIERS, State
from steward.ledger.transitions import Change, chased, closed, corrected

changes = st.one_of(
    st.builds(Change, st.sampled_from(["done", "ignore", "unpin", "reopen", "keep", "dismiss", "unmerge"])),
    st.builds(Change, st.just("pin"), tier=st.sampled_from(TIERS)),
    st.builds(Change, st.just("snooze"), until=st.sampled_from([10, 20])),
    st.builds(Change, st.just("merge"), into=st.sampled_from([2, 3])),
)
steps = st.lists(changes | st.sampled_from(["close", "chase"]), max_size=8)
starts = st.sampled_from([State(), State("lapsed")])


def after(state, steps):
    for step in steps:
        try:
            state = (
                closed(state, 7) if step == "close" else chased(state) if step == "chase" else corrected(1, state, step)
            )
        except Refused as refusal:
            assert "steward reopen 1" in str(refusal)
    return state


@given(starts, steps, changes)
def test_a_repeat_is_a_no_op(start, steps, change):
    once = after(start, [*steps, change])
    assert after(once, [change]) == once


@given(starts, steps, st.sampled_from(["done", "ignore"]), st.lists(st.sampled_from(["close", "chase"]), min_size=1))
def test_no_message_changes_what_the_owner_settled(start, steps, action, messages):
    settled = after(start, [*steps, Change("reopen"), Change(action)])
    assert after(settled, messages) == settled


@given(starts, steps)
def test_reopening_always_works(start, steps):
    assert after(start, [*steps, Change("reopen")]).status_at(0) == "open"


@given(starts, steps, st.sampled_from(TIERS))
def test_a_message_only_suggests_closing_a_pin(start, steps, tier):
    state = after(start, [*steps, Change("reopen"), Change("pin", tier=tier), "close"])
    assert (state.status, state.closed_by) == ("open", 7)
