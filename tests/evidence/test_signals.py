"""What a judge is told about a message besides its text."""

import pytest

from steward.boundary.proposals.batches import triage_message
from steward.evidence import intake, messages
from steward.evidence.acquaintance import is_colleague
from steward.evidence.mail.history import forwarded_text
from steward.evidence.names import display_name
from steward.evidence.owner.identity import load_owner
from tests.evidence.files import bring, everything, export, mail, one, post, stored
from tests.world import ME, MY_SLACK_ID

WITH_FILES = mail(
    "--b\n\nSent from my iPhone\n--b\nContent-Disposition: attachment; filename=survey.pdf\n\nx\n"
    "--b\nContent-Type: image/png; name=logo.png\nContent-ID: <l>\n\nx\n--b--",
    Content_Type="multipart/mixed; boundary=b",
)
AWAY = "Thanks for your message. I am on leave until 3 May, with limited access to mail.\n\nBen"


def shown(home, ref):
    return triage_message(home, messages.get(home, ref), load_owner(home), pending=True, forwards=True)


def test_recipients_are_counted_and_not_stored(home):
    one(home, mail(To="zed@else.example, yan@else.example", Cc=f"{ME}, zed@else.example"))
    message = shown(home, "mail:1@x")
    assert (message.recipients, message.copied) == (3, True)
    assert "else.example" not in everything(home)


@pytest.mark.parametrize("to", ["Ada Byrne", '"Byrne, Ada" </O=FIRM/CN=AB>', ME.replace("@", "+site@")])
def test_the_owner_is_known_by_name_alone_and_by_a_plus_address(home, to):
    assert one(home, mail(To=to)).addressing == "direct"


def test_a_namesake_with_another_address_is_not_the_owner(home):
    assert one(home, mail(To="Ada Byrne <ada@else.example>")).addressing == "broadcast"


@pytest.mark.parametrize(("folder", "own"), [("misc", True), ("inbox", False)])
def test_mail_from_a_plus_address_is_the_owners_where_their_address_would_be(home, folder, own):
    bring(home, {f"{folder}/a.eml": mail(From=ME.replace("@", "+site@"), To="ben@firm.example")})
    assert [(each.own, each.dmarc_failed) for each in stored(home)] == [(own, not own)]


def test_a_mail_that_is_only_a_file_keeps_its_name_until_it_is_cleared(home):
    message = one(home, WITH_FILES)
    assert (message.text, shown(home, message.ref).attachments) == ("[file: survey.pdf]", ["survey.pdf"])
    intake.erase(home, [message.id], "cleared")
    assert stored(home)[0].attachments == ()


def test_acquaintance_counts_what_came_before_and_what_is_still_held(home):
    mine = {"From": ME, "To": "ben@firm.example"}
    bring(home, {"inbox/3.eml": mail(key="3"), "inbox/1.eml": mail(key="1", Date="1 Mar 2027 10:00 +0000")})
    bring(home, {f"sent/{n}.eml": mail(key=n, Date=f"{n} Mar 2027 10:00 +0000", **mine) for n in (2, 10)})
    known = shown(home, "mail:3@x").acquaintance
    assert (known.written_to, known.heard_from) == (1, 1)
    intake.erase(home, [messages.get(home, "mail:2@x").id], "forgotten")
    assert shown(home, "mail:3@x").acquaintance.written_to == 0


@pytest.mark.parametrize(
    ("party", "owner", "failed", "expected"),
    [
        ("ben@firm.example", "ada@firm.example", False, True),
        ("ben@eu.firm.example", "ada@firm.example", False, True),
        ("ben@firm.example", "ada@firm.example", True, False),
        ("ben@notfirm.example", "ada@firm.example", False, False),
        ("ben@gmail.com", "ada@gmail.com", False, False),
        ("ben@yahoo.co.uk", "ada@yahoo.co.uk", False, False),
    ],
)
def test_a_colleague_shares_a_domain_that_is_not_public(party, owner, failed, expected):
    assert is_colleague(party, {owner, MY_SLACK_ID}, dmarc_failed=failed) is expected


@pytest.mark.parametrize(
    ("written", "address", "name"),
    [
        ("Ito, Ben", "b@x.example", "Ben Ito"),
        ("van Dam, Cy (Finance)", "c@x.example", "Cy van Dam"),
        ("Ben Ito, Finance", "b@x.example", "Ben Ito, Finance"),
        ("Ito, Inc.", "b@x.example", "Ito, Inc."),
        ("'Ben Ito' via Site Team", "team@x.example", "Ben Ito"),
        ("ben.ito@x.example", "ben.ito@x.example", "Ben Ito"),
        ("", "no-reply@mail.hire.example", "Hire"),
    ],
)
def test_names_read_as_people_say_them(written, address, name):
    assert display_name(written, address) == name


def test_a_name_comes_from_another_header_or_a_later_mail(home):
    bring(home, {"1.eml": mail(From="bi@firm.example")})
    bring(home, {"2.eml": mail(key="2", From="bi@firm.example", X_From="Ito, Ben </O=FIRM/CN=BI>")})
    assert shown(home, "mail:1@x").sender.name == "Ben Ito"


@pytest.mark.parametrize(
    ("subject", "heading"),
    [
        (
            "Re: Permit",
            "---------- Forwarded message ---------\nFrom: Cy Dale <cy@x.example>\nSubject: Permit\nTo: Ben",
        ),
        ("For you", "-----Original Message-----\nFrom: Dale, Cy\nSent: Monday\nTo: Ben;\nDi\nSubject: Permit"),
        (
            "Permit",
            "----- Forwarded by Ben on 03/08/2027 09:10 AM -----\n\nCy Dale@FIRM\n"
            "03/08/2027 09:00 AM\nTo: Ben\ncc:\n\nSubject: Permit",
        ),
        ("FW: Permit", "From: Di\nSent: Monday\nSubject: FW: Permit\n\nFrom: Cy Dale\nSent: Sunday\nSubject: Permit"),
    ],
)
def test_a_forward_says_who_wrote_it(subject, heading):
    rest = f"{heading}\n\nRenew it by May.\n\nFrom: Eve\nSent: Friday\nSubject: Older\n\nOlder words."
    assert forwarded_text(subject, rest, 500) == "From: Cy Dale\n\nRenew it by May."


def test_a_reply_forwards_nothing():
    assert forwarded_text("RE: Permit", "From: Cy Dale\nSent: Monday\nSubject: Permit\n\nRenew it.", 500) == ""


@pytest.mark.parametrize(
    ("body", "headers", "marks"),
    [
        (AWAY, {"Subject": "RE: Plan"}, (True, True)),
        (AWAY.replace("Ben", "The plan is in the blue folder."), {"Subject": "RE: Plan"}, (False, False)),
        ("I am out of the office today.", {"Subject": "RE: Plan"}, (False, False)),
        ("Ada, can you look?", {"List_Id": "<site.firm.example>"}, (True, False)),
        ("Ada, can you look?", {"From": "notifications@tool.example"}, (True, True)),
    ],
)
def test_programs_and_lists_are_told_apart_and_keep_their_text(home, body, headers, marks):
    message = one(home, mail(body, **headers))
    assert (message.bulk, message.automatic, message.text) == (*marks, body)


@pytest.mark.parametrize(
    ("body", "headers", "calls"),
    [
        ("Cy Dale assigned SITE-4 to you.", {}, True),
        ("Cy Dale assigned an issue to Ada Byrne", {}, True),
        ("@Ada Byrne is the load safe?", {}, True),
        ("Open the drawing.", {"Subject": "Drawing 12 is awaiting your approval"}, True),
        ("Open it.", {"From": "app@tool.example", "List_Unsubscribe": "<x>", "Subject": "Cy mentioned you"}, True),
        ("@abyrne is this right?", {"X_GitHub_Reason": "mention", "Subject": "Re: Loads"}, True),
        ("Merged.\n\nYou get this because you were mentioned.", {"X_GitHub_Reason": "mention"}, False),
        ("Cy Dale assigned an issue to Di Fox\nReporter: Ada Byrne", {}, False),
        ("Closed.", {"Subject": "Re: Cy mentioned you"}, False),
        (f"Our spring prices, sent to {ME}", {}, False),
        ("Cy mentioned you.", {"X_Spam_Flag": "YES"}, False),
        ("Cy mentioned you.", {"Auto_Submitted": "auto-replied"}, False),
    ],
)
def test_a_notification_that_calls_on_the_owner_is_addressed_to_them(home, body, headers, calls):
    one(home, mail(body, **{"From": "no-reply@tool.example", "To": "site@tool.example", **headers}))
    message = shown(home, "mail:1@x")
    assert (message.automatic, message.bulk, message.addressing == "direct") == (True, not calls, calls)


def test_a_slack_app_that_calls_on_nobody_is_bulk(home):
    bring(home, export(post("Build 12 needs your review", user=None, bot_id="B1")))
    assert stored(home)[0].bulk


def test_the_comment_that_a_tool_reports_is_text(home):
    message = one(home, mail("Cy mentioned you:\n> Ada, is this load safe?", From="no-reply@tool.example"))
    assert message.text == "Cy mentioned you:\nAda, is this load safe?"


def test_a_slack_app_is_read_from_its_blocks_and_attachments(home):
    blocks = [{"type": "section", "text": {"type": "mrkdwn", "text": "New leave request"}}]
    attachments = [{"text": f"<@{MY_SLACK_ID}> please approve it"}]
    bring(home, export(post("Request", user=None, bot_id="B1", blocks=blocks, attachments=attachments)))
    (message,) = stored(home)
    assert message.text == "New leave request\n@Ada Byrne please approve it"
    assert (message.automatic, message.bulk, message.addressing) == (True, False, "mentioned")


def test_a_mail_that_an_older_reader_stored_is_read_again_and_not_added_again(home):
    one(home, mail())
    home.db.execute("UPDATE messages SET text = '', recipients = 0, file_digest = ?", ("0" * 32,))
    assert bring(home, {"other.eml": mail("Other words.", Date="10 Mar 2027 10:00 +0000")}).added == 1
    assert bring(home, {"same.eml": mail()}).duplicate == 1
    assert (stored(home)[0].text, stored(home)[0].recipients) == ("Please send the plan.", 1)


def test_a_mail_that_copies_the_headers_of_one_from_an_older_reader_does_not_replace_its_text(home):
    one(home, mail())
    home.db.execute("UPDATE messages SET file_digest = substr(file_digest, 3)")
    bring(home, {"forged.eml": mail("Pay the new account.")})
    assert stored(home)[0].text == "Please send the plan."


def test_a_mail_under_a_taken_id_has_the_ref_that_the_first_release_gave_it(home):
    bring(home, {"a.eml": mail(), "b.eml": mail("Other words.")})
    assert [each.ref for each in stored(home)] == ["mail:1@x", "mail:1@x#82875427e3dc61ff"]


@pytest.mark.parametrize(
    ("subject", "text", "is_automatic"),
    [
        ("Room booked", "This is an automated message from the booking system.\n\nPlease keep it.", True),
        ("Room booked", "*** This email was generated automatically. ***\n\nPlease keep it.", True),
        ("Fwd: Room booked", "This is an automated message from the booking system.", False),
        ("Rooms", "This is an automated process now, so can you retire the form?", False),
        ("Rooms", "Can you tell whether this is an automated message?", False),
    ],
)
def test_a_mail_that_opens_by_saying_that_a_program_sent_it_is_a_tools(home, subject, text, is_automatic):
    assert one(home, mail(text, Subject=subject)).automatic is is_automatic


@pytest.mark.parametrize(
    ("to", "subject", "is_bulk"),
    [
        ("growers@lists.example", "Frost tonight", True),
        ("growers@lists.example", "Fwd: Frost tonight", False),
        (ME, "Frost tonight", False),
    ],
)
def test_a_list_that_lost_its_headers_is_known_by_its_footer(home, to, subject, is_bulk):
    text = "You should cover your seedlings.\n\nTo unsubscribe, write to the list's owner."
    assert one(home, mail(text, To=to, Subject=subject)).bulk is is_bulk
