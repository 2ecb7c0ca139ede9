"""The agent's client against the real broker and a server that misbehaves."""

import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from steward.operations.doctor.boundary import check_model
from steward_agent.inference import TooLong, complete, read_answer
from steward_agent.link import Outage, Unanswerable
from steward_protocol.inference import Completion
from tests.standins.model import Raw, approve, completion, edit_policy


class Count(BaseModel):
    count: int


def count():
    return complete("Count.", "One, two.", Count).count


@pytest.mark.parametrize(
    ("text", "cut_off", "expected"),
    [
        ('Here it is:\n```json\n{"count": 2}\n```\nAnything {else}?', False, 2),
        ('<think>Perhaps {"count": 1}</think>{"count": 2}', False, 2),
        ('Perhaps {"count": 1, and so on</think>\n{"count": 2}', False, 2),
        ('The form is {"count": ...}, so:\n```json\n{"count": 2}\n```', False, 2),
        ('{"note": "a </think> b\nc", "count": 2}', False, 2),
        ('{"count": 2}\n\n\n', True, 2),
        ('<think>Perhaps {"count": 1}', True, None),
        ('Perhaps {"count": 1}, or', True, None),
        ('{"parts": [{"count": 1}, {"cou', True, None),
        ('{"other": {"count": 1}}', False, None),
        ('{"a":' * 100_000, False, None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_json_is_found_but_a_part_never_passes_for_the_whole(text, cut_off, expected):
    answer = read_answer(Completion(text=text, cut_off=cut_off), Count)
    assert (answer and answer.count) == expected


@given(st.text(st.characters(exclude_characters="{<", exclude_categories=["Cs"])), st.integers())
def test_prose_around_the_answer_is_ignored(prose, number):
    text = f'{prose}{{"count": {number}}}{prose}'
    assert read_answer(Completion(text=text, cut_off=False), Count).count == number


def test_passing_troubles_are_retried(model, judge):
    for trouble in (Raw(429, headers={"Retry-After": "0"}), Raw(503), Raw(400), "I would rather not."):
        answers = iter([trouble, {"count": 2}])
        model.script = lambda _, answers=answers: next(answers)
        assert count() == 2


def test_a_failing_endpoint_is_an_outage_with_its_reason(model, judge):
    for answer, reason in [
        (Raw(429, headers={"Retry-After": "0"}), "rate_limited"),
        (Raw(429, headers={"Retry-After": "3600"}), "rate_limited"),
        (Raw(401), "unauthorized"),
        (Raw(500), "server_error"),
        (Raw(200, {"error": "overloaded"}), "server_error"),
    ]:
        model.script = lambda _, answer=answer: answer
        with pytest.raises(Outage, match=reason):
            count()


def test_a_question_that_alone_breaks_the_endpoint_is_not_an_outage(model, judge):
    model.script = lambda prompt: Raw(500) if "two" in prompt.content else {}
    with pytest.raises(Unanswerable):
        count()


def test_a_timeout_is_an_outage_only_if_everything_times_out(home, model, judge):
    edit_policy(home, ("timeout_seconds = 120", "timeout_seconds = 2"))
    approve(home)
    finished = threading.Event()
    model.script = lambda prompt: {"late": "two" in prompt.content and finished.wait(30)}
    with pytest.raises(Unanswerable):
        count()
    model.script = lambda _: {"late": finished.wait(30)}
    with pytest.raises(Outage, match="timeout"):
        count()
    finished.set()


def test_what_does_not_fit_is_too_long(model, judge):
    full = Raw(400, {"error": {"message": "the request exceeds the available context size"}})
    for answer in (full, completion('{"cou', "length")):
        model.script = lambda _, answer=answer: answer
        with pytest.raises(TooLong):
            count()


def test_an_answer_to_a_prompt_that_the_server_silently_cut_is_not_used(home, model, judge):
    def count_with(tokens_read):
        usage = {"prompt_tokens": tokens_read, "completion_tokens": 5}
        model.script = lambda _: completion('{"count": 2}', usage=usage)
        return complete("Count.", "These are seven plain words of mail. " * 600, Count).count

    assert count_with(4900) == 2
    assert count_with(40) == 2  # The rest was cached.
    for tokens_read in (3000, 4096):
        with pytest.raises(TooLong):
            count_with(tokens_read)
    assert "cuts long prompts" in next(check_model(home)).detail
