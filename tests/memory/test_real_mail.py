"""What memory makes of everyday mail: signatures, colleagues, priorities, and a home that earlier rules filled."""

import pytest

from steward.evidence.owner.suggestions import suggest_priorities
from steward.ledger import linking
from steward.memory import catalogue, claim_store, claims, job, projects, watermarks
from steward.operations import memory as operations
from tests.memory.office import BEN, CARA, STRANGER, WHARF, edit, say, standing, text_of
from tests.world import ME, store

COLLEAGUE = "noor.haddad@firm.example"


def titles(home):
    return {each.name for each in projects.list_projects(home)} - {"Elm Wharf"}


def test_a_colleagues_page_has_their_name_job_organisation_phone_and_topics(office):
    for days, subject, phone in ((9, "Lease", "2000"), (5, "RE: Lease", "2000"), (2, "Fire drill", "3000")):
        rest = f"Noor Haddad\nSite Manager\nFirm Estates\nTel: 555-010-{phone}"
        say(office, "Here it is.", sender=COLLEAGUE, sender_name=COLLEAGUE, subject=subject, rest=rest, days_ago=days)
    page = catalogue.find(office, "Noor Haddad").name
    assert set(standing(office, page)) == {"Site Manager", "Firm Estates", "555-010-3000"}
    assert "Was 555-010-2000" in text_of(office, page) and "Fire drill; Lease" in text_of(office, page)
    assert len(claims.select(office, "topic = 'phone'")) == 2


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("I am away today, so try my cell phone at 555-010-4000 if it is urgent.", ["555-010-4000"]),
        ("I will see to it.\n\nBen\n555-010-4000", ["555-010-4000"]),
        ("My mobile is flat, and Cara's is 555-010-4000.", []),
        ("I will see to it.\n\nBen\nCara Voss\n555-010-4000", []),
    ],
)
def test_a_number_given_without_a_full_signature_is_kept_if_it_is_the_writers(office, text, numbers):
    say(office, text)
    assert standing(office, catalogue.find(office, BEN).name) == numbers


def test_with_no_signature_the_organisation_is_the_domain(office):
    say(office, "Here it is.")
    assert "**Organisation:** `firm.example`" in text_of(office, catalogue.find(office, BEN).name)


def test_a_colleague_is_believed_and_a_forged_one_or_a_stranger_is_not(office):
    say(office, "The roof survey is scheduled for 2 April.", sender=COLLEAGUE, days_ago=3)
    say(office, "The roof survey has moved to 9 April.", sender=COLLEAGUE, dmarc_failed=True)
    say(office, "The roof survey has moved to 9 May.", sender=STRANGER)
    assert standing(office) == ["2027-04-02"]


@pytest.mark.parametrize(
    ("priority", "started"),
    [
        ("Close the Linden Quay purchase", {"Linden Quay"}),
        ("Launch Tern by June", {"Tern"}),
        ("Renew the office lease before May", {"Office lease"}),
        ("Warehouse insurance", {"Warehouse insurance"}),
        ("Finish Elm Wharf", set()),
        ("Support Ben Ito", set()),
    ],
)
def test_a_priority_starts_a_project(office, priority, started):
    job.run(office)
    linking.add_priority(office, priority)
    job.run(office)
    assert titles(office) == started


def test_an_ordinary_word_in_title_case_is_no_project(office):
    for number, sender in enumerate([BEN, CARA] * 2):
        text = "Ask the Real desk and the West desk at Oakline, Inc about Kestrel, for a real figure."
        store(office, text, sender=sender, subject=f"Real West Kestrel, Inc {number}")
    job.run(office)
    assert titles(office) == {"Kestrel"}


def test_a_place_or_an_abbreviation_is_no_project_or_priority_until_the_owner_says_so(office):
    for number, sender in enumerate([BEN, CARA, ME] * 2):
        text = "We spoke in Lisbon about Kestrel, with the Dept and with Oakline, Ltd too."
        store(office, text, sender=sender, subject=f"Lisbon, Dept, Kestrel, Ltd {number}")
    job.run(office)
    assert titles(office) == {"Kestrel"}
    assert "Lisbon" not in suggest_priorities(office)
    linking.add_priority(office, "Open Lisbon with the Dept")
    job.run(office)
    assert titles(office) == {"Kestrel", "Lisbon"}


def test_the_owners_own_name_is_never_suggested_as_a_priority(home):
    for days in (1, 2, 3):
        text = "Here are the notes on Linden Quay, from Ada Byrne."
        store(home, text, sender=ME, sender_name=ME, subject=["Ada Byrne", "Ada Byrne", "Linden Quay"][days - 1])
    assert suggest_priorities(home) == ["Linden Quay"]


def test_new_rules_clear_junk_and_keep_all_that_the_owner_did(survey):
    message = say(survey, "It was summarily rejected.", subject="Real news")
    with survey.transaction():
        junk, noted = projects.start(survey, "Real"), projects.start(survey, "West")
        source = {"message": message.id, "author": BEN, "said_at": message.at.timestamp(), "trust": "known"}
        words = {"text": message.text, "quote": message.text}
        claim_store.store(survey, page=junk.name, kind="decision", topic="summarily", **source, **words)
    operations.add_note(survey, noted.name, "Keep this")
    operations.correct_claim(survey, "c2", "23 April")
    operations.correct_claim(survey, "c3", None)
    edit(survey, "## Notes", "## Notes\n\nTyped and not yet read")
    watermarks.write(survey, "rules", "")
    job.run(survey)
    assert titles(survey) == {"West"} and "Keep this" in text_of(survey, noted.name)
    assert not claims.select(survey, "topic = 'summarily'")
    assert standing(survey, WHARF) == ["23 April"] and "Typed and not yet read" in text_of(survey)
