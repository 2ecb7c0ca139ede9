"""Items end and are joined across conversations, with the built-in judge and the real store."""

import itertools
import random

import pytest

from steward.evidence.owner.identity import declare_owner
from steward.jobs.triage import job
from steward.jobs.triage.order import LONG_BACKLOG, TriageBacklog
from steward.ledger.listing import list_items
from steward.store.home import Home
from steward_agent.triage.builtin import propose
from tests.judging import judge
from tests.world import ME, MY_NAME, store

BEN, CARA = "ben@firm.example", "cara@firm.example"
ASK = {"text": "Could you send me the roof survey report?", "subject": "Elm Wharf", "hours_ago": 50}
MINE = {"sender": ME, "to": [BEN]}


def triage(home):
    assert set(judge(home, lambda batch: propose(batch).model_dump(mode="json"))) <= {None}


def outcome(home, *mails):
    """The state of each item but the maybes, oldest first, once the mails are stored and judged."""
    for mail in mails:
        store(home, **mail)
    triage(home)
    items = sorted(list_items(home, everything=True), key=lambda item: int(item.id))
    return ["suggested" if item.closure_suggested else item.status for item in items if not item.maybe]


@pytest.mark.parametrize(
    ("later", "state"),
    [
        (MINE | {"subject": "Survey", "text": "Here is the roof survey report."}, "done"),
        (MINE | {"subject": "For you", "text": "", "attachments": ("roof_survey.pdf",)}, "done"),
        (MINE | {"subject": "Scan", "text": "Survey attached."}, "suggested"),
        (MINE | {"subject": "Roof survey", "text": "The slates are sound, and the gutters are not."}, "suggested"),
        ({"subject": "Roof survey", "text": "Thanks Ada, that is very thorough."}, "suggested"),
        (MINE | {"subject": "Roof survey", "text": "Still working on the roof survey report."}, "open"),
        (MINE | {"subject": "Roof survey", "text": "", "attachments": ("image001.png",)}, "open"),
        (MINE | {"subject": "Roof survey", "text": "Here is the roof survey report.", "automatic": True}, "open"),
        (MINE | {"subject": "Party", "text": "Here is the guest list."}, "open"),
        ({"sender": ME, "to": [CARA], "subject": "Survey", "text": "Here is the roof survey report."}, "open"),
        (MINE | {"subject": "Survey", "text": "Here is the roof survey report.", "hours_ago": 60}, "open"),
    ],
)
def test_a_message_under_a_new_subject_closes_only_what_it_names_and_delivers(home, later, state):
    assert outcome(home, ASK, later) == [state]


@pytest.mark.parametrize(
    ("later", "state"),
    [
        ({}, "suggested"),
        ({"subject": "Fwd: elm wharf"}, "suggested"),
        ({"subject": "Re: Elm Wharf"}, "open"),
        ({"subject": "Elm"}, "open"),
        ({"text": "Please print this."}, "open"),
        ({"sender": CARA, "to": []}, "open"),
    ],
)
def test_taking_a_request_up_with_someone_else_only_suggests_that_it_is_settled(home, later, state):
    passing_on = {"sender": ME, "to": [CARA], "subject": "Elm Wharf", "text": "Ben may have the survey."}
    assert outcome(home, ASK, passing_on | later)[0] == state


def test_a_reply_that_quotes_the_question_answers_it_whatever_its_subject(home):
    question = "Which floor will the auditors be working on?"
    reply = {"text": "The third, by the lifts.", "rest": f"> {question}"}
    assert outcome(home, MINE | {"text": question, "hours_ago": 5}, reply) == ["done"]


@pytest.mark.parametrize(("files", "state"), [(("scan0042.pdf",), "done"), (("image001.png", "Ben.vcf"), "open")])
def test_a_file_alone_closes_a_request_in_its_thread(home, files, state):
    thread = {"conversation": "t", "subject": "Elm Wharf"}
    assert outcome(home, ASK | MINE | thread, thread | {"text": "", "attachments": files}) == [state]


@pytest.mark.parametrize(
    ("first", "later", "items"),
    [
        ({}, {}, 1),
        ({}, {"subject": "Second reminder: Elm Wharf"}, 1),
        ({}, {"subject": "Roof survey", "text": "Any update on the roof survey report?"}, 1),
        ({}, {"sender": CARA}, 2),
        ({}, {"subject": "Birch Quay"}, 2),
        ({}, {"text": "Could you send me the drainage plan?"}, 2),
        ({"subject": "Plot 14"}, {"subject": "Plot 15"}, 2),
        ({"text": "Can you join the site walk today?"}, {"text": "Can you join the site walk today?"}, 2),
    ],
)
def test_a_reminder_or_a_second_copy_joins_the_item_and_other_work_does_not(home, first, later, items):
    assert outcome(home, ASK | first, ASK | {"hours_ago": 2} | later) == ["open"] * items


@pytest.mark.parametrize(
    ("later", "listed"),
    [
        (MINE | {"subject": "Survey", "text": "Here is the roof survey report."}, 0),
        ({"subject": "Roof survey", "text": "Any update on the roof survey report?"}, 1),
        (ASK | {"subject": "Second reminder: Elm Wharf"}, 1),
    ],
)
def test_a_long_backlog_is_judged_latest_first_and_comes_to_the_same_list(home, monkeypatch, later, listed):
    monkeypatch.setitem(LONG_BACKLOG, "builtin", 1)
    old, new = store(home, **ASK | {"hours_ago": 200}), store(home, **later | {"hours_ago": 2})
    judged, finish = [], TriageBacklog.finish
    monkeypatch.setattr(TriageBacklog, "finish", lambda self, batch: (judged.extend(batch), finish(self, batch)))
    assert job.run(home).counts["judged"] == 2
    assert [each.ref for each in judged[:3]] == [new.ref, old.ref, new.ref]
    assert [item.sources[0] for item in list_items(home)] == [old.ref] * listed


def test_a_question_that_wraps_over_lines_is_closed_by_an_answer_in_a_later_run(home):
    question = ASK | {"conversation": "t", "text": "Which of the two lifts will be out of\nservice during the refit?"}
    assert outcome(home, question) == ["open"]
    assert outcome(home, MINE | {"conversation": "t", "text": "The goods lift at the back."}) == ["done"]


MAILS = [
    ASK | {"conversation": "a", "hours_ago": 100},
    MINE | {"conversation": "b", "subject": "Boiler", "text": "Please send me the boiler warranty.", "hours_ago": 90},
    ASK | {"conversation": "c", "subject": "Reminder: Elm Wharf", "hours_ago": 80},
    MINE | {"conversation": "b", "subject": "Boiler", "text": "Here is the roof survey report.", "hours_ago": 70},
    {"conversation": "a", "subject": "Elm Wharf", "text": "The boiler warranty is attached.", "hours_ago": 60},
    {"conversation": "d", "sender": CARA, "subject": "Keys", "text": "Please return the van keys.", "hours_ago": 50},
]


def live_and_done(home):
    """A reminder that is closed before its original arrives stays a second finished item, so those are not counted."""
    items = list_items(home, everything=True)
    done = {item.title for item in items if item.status == "done"}
    return sorted(item.title for item in items if item.status == "open"), done


@pytest.mark.parametrize("seed", range(6))
def test_the_list_is_the_same_however_the_mail_arrives(home, tmp_path, seed):
    """Seed 0 brings one mail at a time, oldest first; the others bring any few at a time, in any order."""
    assert sorted(outcome(home, *MAILS)) == ["done", "done", "open"]
    other, chance = Home.create(tmp_path / "other"), random.Random(seed)
    declare_owner(other, MY_NAME, [ME])
    arriving = iter(chance.sample(MAILS, len(MAILS)) if seed else MAILS)
    while few := list(itertools.islice(arriving, chance.randint(1, 3) if seed else 1)):
        outcome(other, *few)
    assert live_and_done(other) == live_and_done(home)
    other.close()


TOOL = {"sender": "notify@tool.example", "automatic": True, "bulk": True}
TO_SIGN = TOOL | {"subject": "Please sign: Elm Wharf lease", "text": "Ben sent you a document to sign.", "hours_ago": 9}


@pytest.mark.parametrize(
    ("later", "state"),
    [
        (TOOL | {"subject": "Completed: Elm Wharf lease", "text": "All parties have signed."}, "done"),
        (TOOL | {"subject": "Update", "text": "The Elm Wharf lease was withdrawn by Ben."}, "done"),
        (TOOL | {"subject": "Completed: Elm Wharf survey", "text": "All parties have signed."}, "suggested"),
        (TOOL | {"subject": "Completed: Oak Yard lease", "text": "All parties have signed."}, "open"),
        (TOOL | {"subject": "Elm Wharf lease", "text": "Cara approved the Elm Wharf lease."}, "open"),
        (TOOL | {"subject": "Elm Wharf lease", "text": "We will write once it has been signed."}, "open"),
        (TOOL | {"sender": "a@else.example", "subject": "Elm Wharf lease", "text": "It has been signed."}, "open"),
    ],
)
def test_the_tool_that_asked_closes_its_request_by_saying_that_it_is_over(home, later, state):
    assert outcome(home, TO_SIGN, later) == [state]


def test_a_tool_closes_a_review_in_its_thread_when_the_owner_has_given_it(home):
    thread = TOOL | {"conversation": "pull", "subject": "Cache (#7)"}
    asked = thread | {"ref": "mail:7@tool.example", "text": "@ben requested your review on #7.", "hours_ago": 5}
    reply = thread | {"parent": asked["ref"]}
    assert outcome(home, asked, reply | {"text": "@cara approved these changes.", "hours_ago": 3}) == ["open"]
    assert outcome(home, reply | {"text": f"@{MY_NAME} approved these changes."}) == ["done"]


def test_comments_on_one_thing_do_not_look_like_comments_on_another(home):
    asked = ASK | {"text": "Please send me your comments on the tender."}
    assert outcome(home, asked, MINE | {"subject": "Party", "text": "Here are my comments."}) == ["open"]


def test_the_same_errand_weeks_later_is_new_work_and_no_reminder(home):
    errand = MINE | {"text": "Please print.", "subject": "Travel policy"}
    assert len(outcome(home, errand | {"hours_ago": 400}, errand | {"subject": "Travel policy changes"})) == 2
