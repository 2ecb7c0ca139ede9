import pytest
from hypothesis import given
from hypothesis import strategies as st

from steward_agent.memory.builtin import propose
from steward_protocol.memory import MemoryBatch, Subject
from steward_protocol.messages import BatchMessage, Party
from steward_protocol.quotes import holds_quote
from tests.world import NOW

BEN = Party(id="ben@firm.example", name="Ben Ito")


def claims_in(text, subject="Atlas", **fields):
    batch = MemoryBatch(
        owner=Party(id="ada@firm.example", name="Ada Byrne", is_owner=True),
        messages=[BatchMessage(ref="mail:1", at=NOW, venue="mail", sender=BEN, subject=subject, text=text, **fields)],
        projects=[Subject(id=1, names=["Atlas"]), Subject(id=2, names=["Juniper"])],
        people=[Subject(id=7, names=["Ben Ito"], party=BEN.id), Subject(id=8, names=["cara"])],
    )
    return propose(batch).verdicts[0].claims


@pytest.mark.parametrize(
    ("text", "kind", "topic", "value"),
    [
        ("The beta launch is scheduled for 14 April.", "date", "beta launch", "2027-04-14"),
        ("atlas cutover's the 22nd now, legal needed longer", "date", "cutover", "2027-03-22"),
        ("We moved the design review from 2 April to 9 April.", "date", "design review", "2027-04-09"),
        ("The audit has been pushed to May 3.", "date", "audit", "2027-05-03"),
        ("Go-live slipped to 2027-06-01 because of the vendor.", "date", "Go-live", "2027-06-01"),
        ("The lease expires on 30 June.", "date", "lease expires", "2027-06-30"),
        ("Code freeze will be on April 2nd.", "date", "Code freeze", "2027-04-02"),
        ("Launch is now 12 May, not 5 May.", "date", "Launch", "2027-05-12"),
        ("The hosting budget is €42,000.", "amount", "hosting budget", "€42,000"),
        ("The budget went up from $40k to $55k.", "amount", "budget", "$55k"),
        ("The contractor rate is now £650 a day.", "amount", "contractor rate", "£650 a day"),
        ("The venue deposit comes to $2,500.", "amount", "venue deposit", "$2,500"),
        ("We decided to drop the Android client.", "decision", "Android client", ""),
        ("We're going with Postgres for the event store.", "decision", "Postgres", ""),
        ("The pricing page was approved yesterday.", "decision", "pricing page", "approved"),
        ("Cara approved the travel budget.", "decision", "travel budget", "approved"),
        ("The data migration is blocked on the firewall change.", "blocker", "data migration", "blocked"),
        ("Still waiting on the security questionnaire.", "blocker", "security questionnaire", ""),
        ("INC-204 is resolved.", "status", "INC-204", "resolved"),
        ("The migration is no longer blocked.", "status", "migration", "no longer blocked"),
        ("Atlas is blocked on the vendor contract.", "blocker", "vendor contract", "blocked"),
        ("Let's put Atlas on hold.", "blocker", "whole project", "on hold"),
        ("Atlas is on hold.", "blocker", "whole project", "on hold"),
        ("Atlas launches on 3 May.", "date", "launch", "2027-05-03"),
        ("The deadline for the tender is March 31.", "date", "tender deadline", "2027-03-31"),
        ("We're pushing the launch to May 4.", "date", "launch", "2027-05-04"),
        ("We agreed on a price of $75,000.", "amount", "price", "$75,000"),
        ("We can't start the migration until the firewall is opened.", "blocker", "migration", ""),
        ("The load test passed.", "status", "load test", "passed"),
        ("Cara is taking over vendor onboarding from Monday.", "role", "vendor onboarding", "Cara"),
        ("Cara is the new tech lead.", "role", "tech lead", "Cara"),
        ("ARR stands for annual recurring revenue.", "term", "ARR", ""),
        ("Each team files a launch readiness review (LRR) first.", "term", "LRR", ""),
        ("See you there.\n\nBen Ito\nHead of Finance", "role", "role", "Head of Finance"),
        ("We have had to move the hearing to 4 May.", "date", "hearing", "2027-05-04"),
        ("We decided to postpone the tasting until 6 May.", "date", "tasting", "2027-05-06"),
        ("The translation will be delivered by 1 June.", "date", "translation", "2027-06-01"),
        ("I've cut the first order to 6,000 bottles.", "amount", "first order", "6,000 bottles"),
        ("We raised the deposit from £900 to £1,200.", "amount", "deposit", "£1,200"),
        ("We agreed to raise the deposit to £1,200.", "amount", "deposit", "£1,200"),
        ("They gave us a grant of €25,000.", "amount", "grant", "€25,000"),
        ("We went with the linen cover.", "decision", "linen cover", ""),
        ("The export licence is holding up the shipment.", "blocker", "export licence", "is holding up"),
        ("The export licence was granted this morning.", "status", "export licence", "granted"),
        ("We have signed the warehouse lease.", "status", "warehouse lease", "signed"),
        ("Cara has agreed to fund the sale of the old depot.", "decision", "sale of old depot", ""),
        ("Noor Haddad will be our billing contact.", "role", "billing contact", "Noor Haddad"),
        ("The new tariff will take effect on 1 May.", "date", "tariff", "2027-05-01"),
        ("The credit line is $4.5MM.", "amount", "credit line", "$4.5MM"),
        ("The defect backlog is down to 12.", "amount", "defect backlog", "12"),
        ("We now have 40 registered delegates.", "amount", "registered delegates", "40"),
        ("Bottling for your order is on hold.", "blocker", "Bottling", "on hold"),
        ("Cara will handle publicity.", "role", "publicity", "Cara"),
        ("On leave from 12 April.", "date", "time off in April", "2027-04-12"),
        ("As you know, I will be out of the office on 12 April.", "date", "time off in April", "2027-04-12"),
        ("Oakline completed the drainage survey.", "status", "drainage survey", "completed"),
        ("The council is scheduled to meet on 12 April.", "date", "council meeting", "2027-04-12"),
        ("The shipment is expected on 12 April.", "date", "shipment", "2027-04-12"),
        ("I'll be away from 12 April.", "date", "time off in April", "2027-04-12"),
    ],
)
def test_a_lasting_statement_is_quoted(text, kind, topic, value):
    (claim,) = claims_in(text)
    assert (claim.kind, claim.value) == (kind, value)
    assert topic in claim.topic
    assert holds_quote(text, claim.quote)


@pytest.mark.parametrize(
    "text",
    [
        "Is the beta launch scheduled for 14 April?",
        "If legal agrees, the launch is 14 April.",
        "The launch might slip to 14 April.",
        "The launch is not scheduled for 14 April.",
        "The launch was scheduled for 14 April.",
        "The pricing page hasn't been looked at, let alone approved.",
        "The pricing page needs to be approved.",
        "The pricing page is not approved.",
        "Please get the contract signed off.",
        "Lunch is $14.",
        "Lunch is on the 19th.",
        "My train was cancelled.",
        "my card was declined",
        "My daughter's recital is on 12 June.",
        "I've booked my haircut for 12 June.",
        "They want to move the hearing to 4 May.",
        "The van is stuck in traffic.",
        "Cara is heading home.",
        "The weekend passed quickly.",
        "The office is closed on Friday.",
        "lunch is tomorrow, it's at 12",
        "I passed the cafe on my way in.",
        "My laptop battery is at 15%.",
        "Looks like a blocked drain in the kitchen.",
        "None were approved.",
        "Here is a copy of the lease submitted by the agent.",
        "It was summarily rejected.",
        "The review is scheduled for the week of 12 April.",
        "The steering meeting is scheduled for 11 March.",
        "The committee is authorised to hire advisers.",
        "They will be hosting the long planned review on 12 April.",
        "While you are out of the office on 12 April, Cara can sign.",
        "I hear that Dr Lund will be out of the office from 12 April.",
        "Cara's days off start on 12 April.",
        "Here is the list of approved vendors.",
        "Good weather is nothing to take for granted.",
        "The boiler upgrade was completed in 2019.",
        "The landlord argues that the rent increase was approved.",
        "The water pressure must be raised to 40 bar.",
        "The side letter has been filed with the",
        "With the storm expected on 12 April, stay in touch.",
        "The design team is confirmed for the late sitting on 12 April.",
        "We agreed to move the meeting to 3:30 today.",
        "10:30 pm has been rescheduled for 12 April.",
        "Start date: 3 May\nEnd date: 9 June\nLimit: $90,000",
    ],
)
def test_questions_guesses_denials_and_chatter_leave_nothing(text):
    assert claims_in(text) == []


def test_scheduled_is_not_happened():
    assert claims_in("The pilot is booked for 1 March.")[0].planned
    assert not claims_in("The pilot took place on 1 March.")[0].planned


def test_a_sentence_goes_to_the_project_that_it_names_rather_than_the_subject():
    first, second = claims_in("The Juniper demo is booked for 2 April. The pilot is booked for 9 April.")
    assert [(first.project, first.topic), (second.project, second.topic)] == [(2, "demo"), (1, "pilot")]


def test_a_subject_describes_the_reference_number_that_opens_it():
    assert [each.topic for each in claims_in("See below.", subject="INC-204: checkout timeouts")] == ["INC-204"]
    assert claims_in("See below.", subject="INC-204: can you look") == []


def test_a_bare_meeting_is_the_one_in_the_subject():
    (claim,) = claims_in("A meeting has been scheduled for 14 April.", subject="Re: Harbour lease")
    assert claim.topic == "Harbour lease meeting"
    assert claims_in("A meeting has been scheduled for 14 April.", subject="Meeting") == []


def test_a_long_mail_to_everyone_leaves_nothing_unless_its_subject_is_a_project():
    text = "The staff survey closes on 14 April. " + "We value each of you. " * 40
    assert claims_in(text, subject="News", addressing="broadcast") == []
    assert len(claims_in(text, subject="Atlas news", addressing="broadcast")) == 1


@pytest.mark.parametrize(
    ("signature", "details"),
    [
        (
            "Ben Ito\nHead of Finance\nOakline Ltd\n12 Mill Lane\nFax: 020 7946 0001\nTel: 020 7946 0002",
            {"role": "Head of Finance", "organisation": "Oakline Ltd", "phone": "020 7946 0002"},
        ),
        (
            "Benjamin K. Ito, Buyer\nFirm Logistics\n555-010-2000 (fax)  555-010-3000 (cell)",
            {"role": "Buyer", "organisation": "Firm Logistics", "mobile": "555-010-3000"},
        ),
        ("Ben\n\nMia Lund\nExecutive Assistant\nTel: 555-010-2000", {}),
        ("Call the vendor's manager on 555-010-2000.\nBen Ito", {}),
    ],
)
def test_a_signature_gives_the_senders_own_details(signature, details):
    assert {each.topic: each.value for each in claims_in(f"See you there.\n\n{signature}")} == details


@pytest.mark.parametrize("mark", ["LEEDS (Reuters) - Trade is brisk.", '"We are on course," a spokesman said.'])
def test_a_pasted_article_leaves_nothing(mark):
    text = "The Atlas tender closes on 14 April. " + "Analysts follow the sector. " * 40
    assert len(claims_in(text)) == 1
    assert claims_in(f"{mark} {text}") == []


def test_a_second_verb_is_no_part_of_the_topic():
    (claim,) = claims_in("The board read and adopted Oakline's tariff to be effective 1 May.")
    assert claim.topic == "Oakline tariff"


def test_bulk_mail_leaves_nothing():
    assert claims_in("The beta launch is scheduled for 14 April.", bulk=True) == []


PIECES = ["the", "Atlas", "launch", "is", "'s", "moved to", "2 April", "$9,000", "approved", "Cara", "leads", "INC-1"]


@given(
    st.lists(
        st.sampled_from([*PIECES, ", ", " - ", "\n", "(AB)", "İ", "_", "12 seats"]) | st.text(max_size=4), max_size=25
    )
)
def test_any_text_gives_only_claims_that_quote_it(pieces):
    text = " ".join(pieces)
    assert all(holds_quote(f"Atlas\n{text}", claim.quote) for claim in claims_in(text))
