"""What a judge that has been taken over can and cannot do to memory."""

import pytest

from steward.memory import claims, job
from tests.memory.office import BEN, judged_by, open_office
from tests.world import store

GOOD = {"kind": "amount", "topic": "budget", "quote": "The budget is $900.", "value": "$900"}


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        ({"quote": "The budget is $9,000."}, "quote_not_found"),
        ({"value": "$9,000"}, "value_not_in_quote"),
        ({"project": 1}, "page_not_in_batch"),
        ({"person": 1}, "page_not_in_batch"),
        ({"kind": "date", "value": "soon"}, "malformed"),
        ({"kind": "goal"}, "malformed"),
        ({"trust": "owner"}, "malformed"),
        (None, "verdicts_incomplete"),
    ],
)
def test_an_envelope_with_one_bad_claim_stores_none_and_is_set_aside(home, monkeypatch, bad, reason):
    open_office(home)
    target = store(home, GOOD["quote"], sender=BEN, subject="Elm Wharf")

    def judge(batch):
        (message,) = batch.messages
        if message.ref != target.ref:
            return {"verdicts": [{"ref": message.ref}]}
        return {"verdicts": [{"ref": message.ref, "claims": [GOOD, GOOD | bad]}] if bad else []}

    refusals = judged_by(monkeypatch, judge)
    assert "could not read 1 message" in job.run(home).problems[0]
    assert refusals == [reason] * 3
    assert claims.select(home, "1") == []
