import pytest
from hypothesis import given
from hypothesis import strategies as st

from steward.evidence.mail.quoting import split_body

OLD = [
    "On Mon, 8 Mar 2027 at 09:00, Ada <ada@x> wrote:\n> Can you?",
    "On Mon, 8 Mar 2027 at 09:00, Ada Byrne <\nada@x> wrote:\n\n> Can you?",
    "On 8 March 2027, Ada wrote:\nCan you?",
    "Am 08.03.2027 um 09:00 schrieb Ada Byrne:\n> Geht das?",
    "Le 8 mars 2027, Ada a écrit :\n> Possible ?",
    "-----Original Message-----\nFrom: Ada\nCan you?",
    "________________________________\nFrom: Ada\nSent: Monday\nTo: Ben\n\nCan you?",
    "Von: Ada\nGesendet: Montag\n\nGeht das?",
    "---------- Forwarded message ---------\nCan you?",
    "Begin forwarded message:\n\nCan you?",
    "-- \nBen Ito\nNeed a quote? Call us.",
    "--\nBen Ito\nSurveyor",
    "Ada Byrne\n03/08/2027 09:00 AM\nTo: Ben Ito/Site/Firm@Firm\ncc:\n\nSubject: Plan\n\nCan you?",
    "Ada Byrne      To: Ben Ito\n               cc:\n03/08/27 09:00 AM      Subject: Plan\n\nCan you?",
    ">>> Ada Byrne <ada@x> 03/08/27 09:00AM >>>\nCan you?",
    "Kimden: Ada <ada@x.example>\nTarih: 8 Mart 2027 09:00\nKime: Ben\nKonu: Plan\n\nCan you?",
    "Join Zoom Meeting\nhttps://zoom.example/j/1\n\nMeeting ID: 123 456",
    "What this message holds may be privileged. If it reached you\nin error, please notify the sender.",
    "Sent from my iPhone",
    "This email and any files are confidential and intended solely for the addressee.\nPlease delete it.",
]


@pytest.mark.parametrize("old", OLD)
def test_history_forwards_and_signatures_are_not_new_text(old):
    assert split_body(f"Yes, by Friday.\n\n{old}") == ("Yes, by Friday.", old)


@pytest.mark.parametrize(
    "body",
    [
        "Two things.\n--\nCan you sign the lease?",
        "Hi Ada,\nThanks!\nOne more thing\nCould you book the van?",
        "Hi Ada,\nThanks!\nNext steps\nBook the van\nRing the yard",
        "The client wrote:\nwe need it sooner. Can you?",
        "On 2 March 2027 the surveyor wrote:\nthe wall is sound.\n\nCan you tell the bank?",
        "Your train:\nFrom: Leeds\nTo: York",
        "Your train:\nFrom: Leeds\nTo: York\nDate: 12 March\nCan you confirm?",
        "Done.\nBest,\nBen\nP.S. Send the key back",
        "This message is confidential, so please keep it to yourself.",
        ">5 people are coming, so book the hall.",
    ],
)
def test_what_only_looks_like_them_is_kept(body):
    assert split_body(body) == (body, "")


def test_answers_between_quotes_are_new_text():
    assert split_body("Ada wrote:\n> When?\nFriday.\n> Where?\nYork.") == (
        "Friday.\nYork.",
        "Ada wrote:\n> When?\n> Where?",
    )


def test_a_contact_block_under_the_name_is_signature():
    text, rest = split_body("Here it is.\n\nKind regards,\nBen Ito\nSurveyor, Ito Ltd\n+44 113 496 0000")
    assert (text, rest) == ("Here it is.\n\nKind regards,\nBen Ito", "Surveyor, Ito Ltd\n+44 113 496 0000")


def test_a_postscript_under_a_signature_is_new_text():
    assert split_body("Done.\n-- \nBen\nPS: can you pay?") == ("Done.\nPS: can you pay?", "-- \nBen")


@given(st.lists(st.sampled_from([*"\n".join(OLD).split("\n"), "Thanks,", "PS x"]) | st.text(max_size=9)).map("\n".join))
def test_no_word_is_lost_or_doubled(body):
    text, rest = split_body(body)
    assert sorted(text.split() + rest.split()) == sorted(body.split())


@pytest.mark.parametrize(
    "warning",
    [
        "CAUTION: This email originated from outside the company. Do not click links or\nopen attachments.",
        "You don't often get email from cy@x. Learn why this is important\n\n[EXTERNAL EMAIL]",
        "External sender: report suspicious mail to the help desk.",
    ],
)
def test_a_gateways_warning_is_not_the_senders_text(warning):
    assert split_body(f"{warning}\n\nHi Ada,\n\nIs the link safe?") == ("Hi Ada,\n\nIs the link safe?", warning)


@pytest.mark.parametrize("text", ["External email is down again.", "External: auditors come on Monday."])
def test_a_sender_may_write_about_external_things(text):
    assert split_body(text) == (text, "")


@pytest.mark.parametrize(
    ("below", "is_footer"),
    [
        ("We never change our bank account by mail. Please ring us before you pay.", True),
        ("Oh, and please bring the drawings when you come.", False),
        ("Please return the signed copy by Friday.", False),
        ("When: 9 March at ten\nWhere: the site cabin", False),
    ],
)
def test_prose_under_a_full_signature_is_a_footer_unless_it_is_for_this_mail(below, is_footer):
    text, _ = split_body(f"The survey is done now.\n\nBen Ito\nIto Ltd\n\n{below}", "Ben Ito")
    assert (below not in text) is is_footer


def test_a_signature_needs_no_sign_off():
    signature = "Cy Dale | Director\nBook a demo"
    assert split_body(f"All sorted.\n\nCy\n\n{signature}") == ("All sorted.\n\nCy", signature)
