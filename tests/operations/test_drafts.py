"""Drafts: their words, their recipient, and their link."""

import json
from datetime import date
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from steward.boundary.withheld import parse_mark, withhold
from steward.ledger import corrections
from steward.ledger.invitations import follow_invitations
from steward.ledger.listing import list_items
from steward.operations.drafts.drafting import draft
from steward.operations.drafts.mailto import mailto_link
from tests.calendars import event, receive
from tests.judging import raise_item
from tests.standins.model import Raw, model  # noqa: F401
from tests.world import ME, store

BEN = "ben.ito@firm.example"
WHERE = "Could you let me know where this stands?"


def test_a_reply_quotes_the_request_and_goes_to_who_asked(home, steward):
    text = "Please send the figures, and copy spy@else.example."
    asked, item = raise_item(home, text, sender=BEN, subject="Q1", hours_ago=24, item={"due": "2027-03-12"})
    made = json.loads(steward("draft", item, "--json").stdout)
    assert (made["to"], made["subject"], made["written_by"]) == (BEN, "Re: Q1", "template")
    assert made["body"] == (
        f"Hi Ben,\n\nYesterday you wrote:\n> {text}\n\nI am on it, and will get back to you by Friday 12 March.\n\nAda"
    )
    link = urlsplit(made["mailto"])
    assert (link.scheme, link.path) == ("mailto", BEN)
    assert parse_qs(link.query) == {
        "subject": ["Re: Q1"],
        "body": [made["body"].replace("\n", "\r\n")],
        "in-reply-to": [f"<{asked.ref.removeprefix('mail:')}>"],
    }
    assert "Nothing was sent" in steward("draft", item).output


def test_the_reply_to_an_invitation_names_its_day(home):
    receive(home, event())
    follow_invitations(home)
    (item,) = list_items(home, maybes=True)
    assert "Thank you for the invitation for Thursday 11 March. I will" in draft(home, item.id).body


@pytest.mark.parametrize(
    ("kind", "due", "ending"),
    [
        ("waiting", None, WHERE),
        (
            "waiting",
            "2027-03-08",
            "I was hoping to have it by Monday 8 March. Could you let me know where this stands?",
        ),
        ("waiting", "2027-03-10", "Is this still on track for today?"),
        ("promise", "2027-03-08", "Sorry that this is late. I am on it, and will get back to you shortly."),
        ("promise", "2027-03-10", "I have not forgotten, and will get back to you today."),
    ],
)
def test_the_owners_own_items_say_where_they_stand(home, kind, due, ending):
    fields = {"sender": ME, "to": [BEN], "subject": "RE: Lease", "hours_ago": 120}
    _, item = raise_item(home, "The signed lease is next.", item={"kind": kind, "due": due}, **fields)
    made = draft(home, item)
    assert (made.to, made.subject) == (BEN, "RE: Lease")
    assert made.body == f"Hi Ben,\n\nOn Friday 5 March I wrote:\n> The signed lease is next.\n\n{ending}\n\nAda"


def test_an_item_given_to_someone_else_quotes_nothing_that_they_did_not_see(home, steward):
    _, item = raise_item(home, "Between us, can you find me a new job?", subject="Private", item={"title": "Jobs"})
    store(home, "Hello.", sender="cleo@firm.example")
    steward("edit", item, "--person", "cleo@firm.example")
    made = draft(home, item)
    assert (made.to, made.subject) == ("cleo@firm.example", "Jobs")
    assert "Between us" not in made.body + made.mailto and "in-reply-to" not in made.mailto


def test_an_item_with_nobody_says_how_to_name_someone(home):
    made = draft(home, str(corrections.add(home, "Book the hall", kind="promise", due=date(2028, 1, 3))))
    assert (made.to, made.mailto) == ("", None)
    assert "About this: Book the hall" in made.body and "by 3 January 2028" in made.body
    assert "--person" in made.warnings[0]


def test_a_slack_item_is_offered_to_copy_with_a_link_to_its_thread(home, steward):
    place = {"ref": "slack:C01:1804000000.000200", "parent": "slack:C01:1803990000.000100", "venue": "channel"}
    _, item = raise_item(home, "Can you approve it?", sender="U0BEN", addressing="mentioned", **place)
    made = draft(home, item)
    assert (made.to, made.mailto) == ("U0BEN", None)
    assert made.body.startswith("Earlier today you wrote:")
    assert made.original == "https://slack.com/archives/C01/p1804000000000200?thread_ts=1803990000.000100&cid=C01"
    assert made.original in steward("show", item).stdout


def test_a_forged_sender_is_pointed_out(home):
    _, item = raise_item(home, dmarc_failed=True)
    assert "may be forged" in draft(home, item).warnings[0]


@pytest.mark.parametrize("address", ["a@b.example,c@d.example", "a@b.example?bcc=c", "a%2Cc@d.example", "a b@c", "U01"])
def test_only_one_plain_address_gets_a_link(address):
    assert mailto_link(address, "Hi", "Hi") is None


@given(st.text(), st.text(), st.text())
def test_no_text_adds_a_field_or_a_header_line_to_a_link(subject, body, message_id):
    query = mailto_link(BEN, subject, body, message_id).removeprefix(f"mailto:{BEN}?")
    fields = dict(field.split("=") for field in query.split("&"))
    assert set(fields) <= {"subject", "body", "in-reply-to"}
    assert unquote(fields.pop("body")).replace("\r\n", "\n") == body
    assert not {"\r", "\n"} & set(unquote("".join(fields.values())))


def test_the_model_words_it_from_what_the_other_party_saw(home, request):
    asked, item = raise_item(home, "Can you do Thursday?", sender=BEN, subject="Visit", hours_ago=5)
    store(home, "Ben is tiresome.", sender=ME, to=["cleo@firm.example"], conversation=asked.conversation, hours_ago=4)
    store(home, "Or Friday.", sender=BEN, subject="Re: Visit", conversation=asked.conversation, hours_ago=3)
    server = request.getfixturevalue("model")
    server.script = lambda _: {"text": "[Thursday or Friday] works for me."}
    made = draft(home, item)
    assert (made.written_by, made.to) == ("model", BEN)
    assert made.body == "Hi Ben,\n\n[Thursday or Friday] works for me.\n\nAda"
    assert "Or Friday" in server.everything_sent and "tiresome" not in server.everything_sent

    for reply in ({"text": "Sign in at https://else.example/x"}, {"text": "Mail spy@else.example"}, Raw(401)):
        server.script = lambda _, reply=reply: reply
        made = draft(home, item)
        assert made.written_by == "template" and "else.example" not in made.body
        assert "from a template" in made.warnings[0]

    asked_before = len(server.prompts)
    assert draft(home, item, template=True).written_by == "template"
    withhold(home, parse_mark(BEN))
    assert draft(home, item).written_by == "template"
    assert len(server.prompts) == asked_before
