from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from steward.memory import claims, job
from steward.memory.background import background_for
from steward.memory.changes import changes_since
from steward.memory.claims import Claim
from steward.memory.succession import succession
from steward.memory.topics import alike, terms
from tests.memory.office import BEN, CARA, STRANGER, WHARF, line_with, say, standing, text_of
from tests.world import ME, NOW, store


def test_a_moved_date_replaces_the_old_one_and_keeps_its_history(survey):
    assert standing(survey) == ["2027-04-16", "$48,000"]
    assert "**Roof survey: planned for 16 Apr 2027.**" in text_of(survey)
    assert line_with(survey, "2 April").startswith("  - **Was 2 Apr 2027.**")
    assert [each.value for each in claims.current(survey, WHARF, as_of=NOW - timedelta(days=7))] == ["2027-04-02"]


def test_mail_imported_late_takes_its_place_by_when_it_was_said(survey):
    say(survey, "The roof survey has moved to 9 April.", days_ago=7)
    moved = claims.current(survey, WHARF)[0]
    assert [each.value for each in claims.history(survey, moved)] == ["2027-04-02", "2027-04-09", "2027-04-16"]
    assert moved.value == "2027-04-16"


def test_a_disagreement_shows_both_sides_until_one_gives_way(survey):
    say(survey, "The fit-out budget is $52,000.", sender=CARA, days_ago=3)
    assert all("disputed" in line_with(survey, amount) for amount in ("$48,000", "$52,000"))
    assert "## Disagreements" in text_of(survey, "attention/now")
    say(survey, "The fit-out budget is $52,000.", sender=BEN, days_ago=2)
    assert standing(survey) == ["2027-04-16", "$52,000"]
    assert "disputed" not in text_of(survey)


@pytest.mark.parametrize("sender", [{"sender": STRANGER}, {"sender": BEN, "dmarc_failed": True}])
def test_a_stranger_cannot_overwrite_a_colleague(survey, sender):
    say(survey, "The roof survey has moved to 30 April.", **sender)
    assert standing(survey) == ["2027-04-16", "$48,000"]
    assert "stranger · unverified" in line_with(survey, "30 April")
    assert all("30 Apr" not in change.text for change in changes_since(survey, NOW - timedelta(days=30)))


def test_a_stranger_counts_once_the_owner_writes_to_them(survey):
    say(survey, "The roof survey has moved to 30 April.", sender=STRANGER)
    say(survey, "Thanks, Sam.", sender=ME, to=[STRANGER], days_ago=0)
    assert "2027-04-30" in standing(survey)


def test_changed_lists_moves_blockers_and_decisions_with_their_messages(survey):
    blocked = say(survey, "The crane permit is on hold.", days_ago=3)
    say(survey, "The lift order is blocked.", days_ago=3)
    cleared = say(survey, "The lift order is unblocked.", days_ago=2)
    decided = say(survey, "The slate option was approved.", days_ago=1)
    *recent, moved = changes_since(survey, NOW - timedelta(days=6))
    expected = [("decision", decided.ref), ("cleared", cleared.ref), ("blocker", blocked.ref)]
    assert [(each.kind, each.ref) for each in recent] == expected
    assert (moved.subject, moved.text) == ("Elm Wharf", "Roof survey: planned for 16 Apr 2027 (was 2 Apr 2027)")
    assert len(changes_since(survey, NOW - timedelta(hours=30))) == 1


def test_background_is_relevant_and_only_from_messages_that_may_be_shown(survey):
    asking = [store(survey, "Who is coming to the survey?", subject="Elm Wharf")]
    (line,) = background_for(survey, asking, lambda _: True)
    assert "16 April" in line.text
    assert background_for(survey, asking, lambda message: message.id != line.message) == []


def test_a_reference_number_files_a_claim_under_its_project(office):
    say(office, "BP-77 is still pending.", days_ago=3)
    say(office, "BP-77 was approved.", subject="Good news")
    assert standing(office) == ["approved"]


def test_an_edited_message_replaces_its_claims(office):
    message = say(office, "The fit-out budget is $48,000.")
    office.db.execute("UPDATE messages SET text = 'The fit-out budget is $84,000.' WHERE id = ?", (message.id,))
    job.run(office)
    assert "$84,000" in text_of(office) and "$48,000" not in text_of(office)


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("survey", "Roof surveys", True),
        ("roof survey", "drain survey", False),
        ("BP-77", "BP-78", False),
        ("BP-77", "BP-77 and BP-78", False),
        ("order", "change order form", False),
        ("lease starts", "lease ends", False),
    ],
)
def test_topics_match_only_when_one_says_all_that_the_other_does(first, second, same):
    assert alike(terms(first), terms(second)) == same


SAID = st.tuples(st.sampled_from(["ada", "ben", "cara", "sam"]), st.sampled_from("123"), st.booleans())


@given(st.lists(SAID, min_size=1, max_size=8), st.randoms())
def test_order_of_arrival_and_strangers_never_change_what_trusted_people_settled(said, random):
    trust = {"ada": "owner", "sam": "stranger"}
    common = {"page": "p", "kind": "amount", "topic": "fee", "text": "t", "message": 1}
    made = [
        Claim(
            id=n,
            value=value,
            author=who,
            trust=trust.get(who, "known"),
            revises=revises,
            said_at=NOW + timedelta(n * 4),
            **common,
        )
        for n, (who, value, revises) in enumerate(said, 1)
    ]

    def stands(some):
        return sorted(each.id for each in succession(some) if each.state in claims.STANDING)

    assert stands(made) == stands(random.sample(made, len(made))) != []
    if trusted := [each for each in made if each.trust != "stranger"]:
        assert stands(made) == stands(trusted)


def test_a_catch_up_gives_a_disagreement_once_and_ends_with_new_dates_and_progress(survey):
    say(survey, "The roof survey is on 20 April.", sender=CARA, days_ago=3)
    say(survey, "The load test passed.", days_ago=2)
    say(survey, "The handover is booked for 3 May.", days_ago=1)
    dispute, *rest = changes_since(survey, NOW - timedelta(days=6))
    assert dispute.text.startswith("Roof survey: planned for 20 Apr 2027, but ")
    assert dispute.text.endswith(" says 16 Apr 2027")
    assert [each.kind for each in rest] == ["scheduled", "progress"]


def test_a_numbered_request_is_decided_once_however_late_that_is_repeated(office):
    say(office, "CR-12 was rejected.", days_ago=30)
    say(office, "CR-12 got rejected, as you know.", days_ago=1)
    assert changes_since(office, NOW - timedelta(days=6)) == []
