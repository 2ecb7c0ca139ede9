"""What the model judge is shown, and when it is not asked at all."""

import json

import pytest

from steward.ledger.listing import list_items
from steward.operations.brief.today import today
from tests.standins.model import ScriptedModel, new_messages, use_model
from tests.world import ME, store

BEN = "ben@firm.example"
HEADING = "From: Kim Osei <kim@agent.example>\nSent: Monday, March 8, 2027 9:00 AM\nSubject: Lease\n\n"
GERMAN = "Könntest du mir bitte bis Freitag den Vertrag schicken?"


def nothing(prompt):
    return {"items": [{"message": line["id"], "kind": "news"} for line in new_messages(prompt)]}


def request(**fields):
    return lambda _: {"items": [{"message": "m1", "kind": "request", "sentence": 1, "title": "Sign it", **fields}]}


@pytest.fixture
def shown(model, steward):
    """Calling it runs triage, and gives the lines of the last prompt."""

    def run(script=nothing):
        model.script = script
        steward("run", "triage")
        return [json.loads(line) for line in model.prompts[-1].content.split("\n")]

    return run


def test_a_bare_forward_shows_what_it_passes_on_and_is_cited_by_its_subject(home, shown):
    store(home, "", subject="FW: Lease", rest=f"{HEADING}Who will sign the lease?", attachments=("lease.pdf",))
    line = shown(request(sentence=0))[-1]
    assert (line["forwards"], line["files"]) == ("(From: Kim Osei) Who will sign the lease?", ["lease.pdf"])
    assert [item.quote for item in list_items(home)] == ["FW: Lease"]


@pytest.mark.parametrize("rest", [f"{HEADING}Is the roof insured?", "Ben\n\n> Is the roof insured?"])
def test_a_reply_to_a_mail_that_is_not_held_shows_what_it_quotes(home, shown, rest):
    store(home, "No. Could you ask the broker?", subject="RE: Lease", rest=rest)
    assert shown()[-1]["quotes"].endswith("Is the roof insured?")


def test_no_earlier_mail_is_shown_while_anyone_is_withheld(home, model, steward, shown):
    steward("policy", "withhold", "kim@agent.example")
    store(home, "No. Could you ask the broker?", subject="RE: Lease", rest=f"{HEADING}Is the roof insured?")
    shown()
    assert "roof" not in model.everything_sent


def test_a_bare_no_comes_with_its_question_however_long_the_mail(home, shown):
    asked = store(
        home, "The survey went well enough. " * 150 + "Can you come on Monday?", conversation="t", hours_ago=2
    )
    shown(request(sentence=151))
    store(home, "No.", sender=ME, to=[BEN], conversation="t", parent=asked.ref)
    *_, earlier, reply, item = shown()
    assert earlier["text"].endswith("Can you come on Monday?") and len(earlier["text"]) < 2000
    assert (reply["replies_to"], item["said"]) == ("m1", "Can you come on Monday?")


@pytest.mark.parametrize(
    "text",
    [
        "Could you send the lease to\nHarbour Estates by Friday? Thanks.",
        "Could you send\n\nthe lease to Harbour Estates\nby\nFriday? Thanks.",
    ],
)
def test_a_sentence_is_whole_however_it_was_wrapped(home, shown, text):
    store(home, text)
    assert shown()[-1]["text"] == "[1] Could you send the lease to Harbour Estates by Friday? [2] Thanks."


def test_a_room_and_a_copy_are_shown_and_explained(home, model, shown):
    store(home, "Everyone, please file your expenses by Friday.", addressing="broadcast", recipients=40)
    assert shown()[-1]["to"] == "room (40 recipients)"
    store(home, "Could you sign the lease?", addressing="mentioned", recipients=2)
    assert shown()[-1]["to"] == "cc (2 recipients)"
    assert all(word in model.prompts[0].instructions for word in ('"room"', '"cc"', "binds everyone in a room"))


def test_doubt_and_an_occasion_reach_the_item(home, shown):
    store(home, "Could you join us for lunch on Friday?")
    shown(request(unsure=True, occasion="2027-03-12"))
    assert [(item.maybe, str(item.occasion)) for item in list_items(home, maybes=True)] == [(True, "2027-03-12")]


@pytest.mark.parametrize(("unsure", "standing"), [(False, ("done", False)), (True, ("open", True))])
def test_an_item_of_another_thread_is_shown_and_can_be_closed(home, model, shown, unsure, standing):
    store(home, "Could you send the harbour lease?", subject="Harbour", hours_ago=3)
    shown(request())
    store(home, "The harbour lease is attached.", sender=ME, to=[BEN], subject="Papers")
    closure = {"raised_by": "e1", "kind": "request", "message": "m1", "action": "close", "sentence": 1}
    line = shown(lambda prompt: nothing(prompt) | {"follow_ups": [closure | {"unsure": unsure}]})[-1]
    assert (line["raised_by"], line["to"], line["said"]) == ("e1", "owner", "Could you send the harbour lease?")
    follow_ups = model.prompts[-1].body["response_format"]["json_schema"]["schema"]["properties"]["follow_ups"]
    assert follow_ups["maxItems"] == 1 and "e1" in follow_ups["items"]["properties"]["raised_by"]["enum"]
    assert [(item.status, item.closure_suggested) for item in list_items(home, everything=True)] == [standing]


def test_no_call_is_spent_on_plain_english_news_but_other_languages_are_sent(home, model, shown):
    store(home, "The car park was open again this morning.")
    for text in (GERMAN, "Der Vertrag muss bis Freitag raus.", "请在周五前把合同发给我。"):
        store(home, text)
    shown()
    assert len(model.prompts) == 3 and "car park" not in "".join(prompt.content for prompt in model.prompts)


def test_without_a_model_unread_messages_are_counted_and_a_model_then_reads_them(home, steward):
    foreign = store(home, GERMAN)
    store(home, "The quarter went much as planned. " * 300)
    store(home, GERMAN, bulk=True)
    said = steward("run", "triage").output
    assert f"their language: 1 message (latest: {foreign.ref})" in said and "their length: 1 message" in said
    assert sum("their l" in warning for warning in today(home).warnings) == 2
    with ScriptedModel(request()) as server:
        use_model(home, server)
        assert "their language" not in steward("run", "triage").output
    assert [item.title for item in list_items(home) if foreign.ref in item.sources] == ["Sign it"]
