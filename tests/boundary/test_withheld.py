import pytest

from steward.boundary.withheld import load_withheld, parse_mark, withhold
from tests.world import ME, MY_SLACK_ID, store

CHANNEL = {"venue": "channel", "conversation": "slack:C0PAY", "subject": "payroll", "sender": "U0BEN"}


@pytest.mark.parametrize(
    ("mark", "fields", "covered"),
    [
        ("@law.example", {"sender": "kim@mail.law.example"}, True),
        ("@law.example", {"sender": "kim@outlaw.example"}, False),
        ("Kim@Law.example", {"sender": ME, "to": ["ben@firm.example", "kim@law.example"]}, True),
        ("#Payroll", CHANNEL, True),
        ("C0PAY", CHANNEL, True),
        ("#payroll", {"subject": "payroll"}, False),
        ("U0KIM", CHANNEL, False),
    ],
)
def test_what_a_mark_covers_even_if_it_arrives_later(home, mark, fields, covered):
    withhold(home, parse_mark(mark))
    assert load_withheld(home).covers(store(home, "Hello.", **fields)) == covered


def test_a_dm_and_a_renamed_channel_are_withheld_whole(home):
    store(home, "Hello.", venue="dm", conversation="slack:D0KIM", sender="U0KIM")
    reply = store(home, "Hi.", venue="dm", conversation="slack:D0KIM", sender=MY_SLACK_ID)
    store(home, "Hello.", **CHANNEL)
    renamed = store(home, "Hello again.", **CHANNEL | {"subject": "pay"})
    for mark in ("U0KIM", "#payroll"):
        withhold(home, parse_mark(mark))
    assert load_withheld(home).covers(reply) and load_withheld(home).covers(renamed)


def test_marks_are_checked_listed_and_released(home, steward):
    store(home, "Hello.", sender="kim@law.example")
    assert "Give an address" in steward("policy", "withhold", "kim@law.example", "Kim Lee", code=2).output
    assert "kim" not in steward("policy", "withhold").output
    output = steward("policy", "withhold", "kim@law.example", "kym@law.example").output
    assert "matches kym@" in output and "matches kim@" not in output
    assert "kym" not in steward("policy", "release", "KYM@law.example").output
    steward("policy", "release", "kym@law.example", code=2)
