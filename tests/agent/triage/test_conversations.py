"""The scripted conversations in cases/: what each message raises, chases and closes."""

import pytest

from tests.agent.triage.talk import CASES, doings, judge, judge_one_at_a_time, read_cases

every_case = pytest.mark.parametrize(
    "case", [case for path in sorted(CASES.glob("*.txt")) for case in read_cases(path)], ids=lambda case: case.name
)


@every_case
def test_each_message_does_what_the_script_says(case):
    proposal = judge(case.messages)
    assert doings(case.messages, proposal.verdicts, proposal.follow_ups) == case.expected


@every_case
def test_a_message_at_a_time_gives_the_same_as_all_at_once(case):
    proposal = judge(case.messages)
    assert judge_one_at_a_time(case.messages) == (proposal.verdicts, proposal.follow_ups)
