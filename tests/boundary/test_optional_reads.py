import pytest

from steward.base.errors import BadInput
from steward.boundary import optional_reads
from steward.boundary.policy import effective_policy


def test_an_optional_read_is_added_once_and_changes_nothing_else(home):
    before = effective_policy(home).policy
    assert not optional_reads.is_allowed(home, "calendar")
    assert [optional_reads.allow(home, "calendar") for _ in range(2)] == [True, False]
    after = effective_policy(home).policy
    assert after.collector.graph.allow[:-1] == before.collector.graph.allow
    assert after.collector.graph.allow[-1].path == "/v1.0/me/calendarView"
    assert (after.judge, after.collector.slack) == (before.judge, before.collector.slack)
    assert after.digest != before.digest


def test_an_unknown_read_names_the_known_ones(home):
    with pytest.raises(BadInput, match="calendar"):
        optional_reads.allow(home, "../egress")
