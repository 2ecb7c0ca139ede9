import json
import re
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from steward.boundary.broker import running_broker
from steward.evidence import intake, messages
from steward.evidence.bounds import fingerprint
from steward.evidence.owner import priorities
from steward.evidence.phrases import phrases
from steward.jobs.lifecycle import retention
from steward.ledger import corrections, linking
from steward.ledger.listing import list_items
from steward.ledger.preferences.file import change_rules, read_preferences
from steward.ledger.preferences.rule import Rule
from steward.memory import checking, job, people
from steward.recall import index
from steward.store import audit
from tests.evidence.files import bring, export, mail, post
from tests.jobs.lifecycle.disk import killed_at, traces
from tests.judging import raise_item
from tests.memory.office import BEN, edit, say, text_of
from tests.standins.services import Services
from tests.standins.slack import person
from tests.world import ME, NOW, store

SECRET = "The zanzibar biopsy came back on Monday and the\nconsultant wants a xylophone scan. PIN 40417."
WORDS = ("zanzibar", "xylophon", "40417", "quagmir")
QUOTED = "On Tue, 9 Mar 2027, Ben wrote:\n> " + SECRET.replace("\n", " ").replace("came ", "came\n> ")
CARA, LATER = "Cara <cara@firm.example>", "Tue, 09 Mar 2027 15:00:00 +0100"
ORIGINAL = {"1.eml": mail(SECRET, Subject="Quagmire results")}
ECHOES = {
    "reply.eml": mail(f"So sorry.\n\n{QUOTED}", "2", From=CARA, Subject="Re: Quagmire results", Date=LATER,
                      In_Reply_To="<1@x>"),
    "forward.eml": mail(f"For your eyes.\n\n----- Forwarded message -----\nSubject: Quagmire results\n\n{SECRET}",
                        "3", From="dev@else.example", Subject="Fwd: Quagmire results", Date=LATER),
    "renamed.eml": mail(f"Another matter.\n\n{QUOTED}", "4", From=CARA, Subject="Lunch", Date=LATER),
}  # fmt: skip


def test_no_byte_holds_a_forgotten_message_while_another_process_has_the_store_open(office, steward):
    text = "The zanzibar survey is scheduled for 2 April. Please send the xylophone figures."
    secret, _ = raise_item(office, text, sender=BEN, subject="Elm Wharf quagmire")
    for number in range(300):
        store(office, f"Filler {number} " * 20)
    say(office, "The fit-out budget is $48,000.")
    index.catch_up(office)
    assert {name for _, name in traces(office.path, "zanzibar")} >= {"elm-wharf.md", f"{secret.id}.md"}

    with closing(sqlite3.connect(office.database)) as daemon:
        daemon.execute("SELECT count(*) FROM messages").fetchall()
        assert "Forgot 1 message, 1 item and 1 claim" in steward("forget", secret.ref, "--yes").output
        assert traces(office.path, *WORDS) == []
    assert "$48,000" in text_of(office)
    assert (list_items(office, everything=True), checking.check(office)) == ([], [])
    assert audit.events(office, action="forgotten")[0].details == {"by": "ref", "message": secret.id, "messages": 1}
    assert audit.check_chain(office).broken_at is None


@pytest.mark.parametrize("echoes_first", [True, False])
def test_quoted_history_and_inherited_subjects_go_whichever_arrived_first(home, steward, echoes_first):
    bring(home, ORIGINAL | (ECHOES if echoes_first else {}))
    index.catch_up(home)
    steward("forget", "mail:1@x", "--yes")
    bring(home, ORIGINAL | ECHOES)
    index.catch_up(home)
    assert traces(home.path, *WORDS) == []
    left = home.db.execute("SELECT subject, text FROM messages ORDER BY ref").fetchall()
    assert list(map(tuple, left)) == [("", ""), ("", "So sorry."), ("", "For your eyes."), ("Lunch", "Another matter.")]


def test_forgetting_a_reply_leaves_its_thread_its_subject_and_other_mail_its_history(home, steward):
    other = mail("See below.\n\n> Some other words entirely, and enough of them.", "5", Subject="Other", Date=LATER)
    bring(home, ORIGINAL | {"reply.eml": ECHOES["reply.eml"], "other.eml": other})
    steward("forget", "mail:2@x", "--yes")
    original = messages.get(home, "mail:1@x")
    assert (original.subject, original.text) == ("Quagmire results", SECRET)
    assert "other words" in messages.get(home, "mail:5@x").rest


def test_a_stock_phrase_costs_another_history_only_that_phrase(home, steward):
    stock = "Let me know what you think."
    bring(home, {"1.eml": mail(stock), "2.eml": mail(f"Hi\n\n> The bid is 40. {stock} Bye.", "2", Subject="Bid")})
    steward("forget", "mail:1@x", "--yes")
    assert messages.get(home, "mail:2@x").rest == "> The bid is 40. […] Bye."


@pytest.mark.parametrize("then", ["forgotten", "cleared first"])
def test_a_quotation_of_a_mail_that_says_the_same_stays_only_as_long_as_that_mail(home, steward, then):
    shared = "The depot closes early on Fridays."
    store(
        home, f"{shared} The zanzibar file is late, and nobody can say when it will come.", ref="mail:1@x", hours_ago=9
    )
    sayer = store(home, shared, conversation="depot", hours_ago=5)
    reply = store(home, "Noted.", rest=f"> {shared}", conversation="depot", parent=sayer.ref)
    retention.run(home)
    if then == "cleared first":
        intake.erase(home, [sayer.id], "cleared")
    steward("forget", "mail:1@x", "--yes")
    if then == "forgotten":
        assert shared in messages.get(home, reply.ref).rest
        steward("forget", sayer.ref, "--yes")
    assert "depot closes" not in messages.get(home, reply.ref).rest


@given(st.text(st.sampled_from("aB9 _-.,\n\x1cé"), max_size=60))
def test_keys_are_those_that_the_first_release_stored(text):
    pieces = re.split(r"((?<=[.!?:;])\s|\n[> \t]*\n)", f"Sixteen letters at least {text}")
    letters = [re.sub(r"[\W_]+", "", piece.casefold()) for piece in pieces]
    expected = {int(fingerprint(each)[:16], 16) >> 1 for each in letters if len(each) >= 16}
    assert set(phrases(f"Sixteen letters at least {text}")) == expected


def test_what_a_judge_borrowed_for_a_neighbour_goes_too(office, steward):
    thread = {"conversation": "thread", "sender": BEN, "subject": "Re: Project Quagmire"}
    first = say(office, "Project Quagmire needs the zanzibar permit.", **thread | {"subject": "Project Quagmire"})
    raise_item(office, "Can you do it?", item={"title": "Get the zanzibar permit"}, **thread)
    raise_item(office, "Look.", item={"title": "Review: Project Quagmire", "quote": "Project Quagmire"}, **thread)
    raise_item(office, "Send the plan?", item={"title": "Answer Ben about the plan"}, **thread)
    later = say(office, "The Elm Wharf survey is scheduled for 2 April.", days_ago=0.01, **thread)
    office.db.execute("UPDATE claims SET topic = 'zanzibar survey', key = 'date: zanzibar survey'")
    assert office.db.execute("SELECT message FROM claims").fetchone()[0] == later.id
    steward("forget", first.ref, "--yes")
    assert traces(office.path, *WORDS) == []
    titles = {item.title for item in list_items(office)}
    assert titles == {"Can you do it?", "Its title came from a message that was erased", "Answer Ben about the plan"}
    assert "2 Apr 2027" in text_of(office)


def test_a_project_known_only_from_forgotten_mail_loses_its_name(office, steward):
    said = [say(office, f"News of Project Zanzibar, part {part}.", subject="News") for part in (1, 2)]
    assert (office.memory / "projects/zanzibar.md").exists()
    steward("forget", *(each.ref for each in said), "--yes")
    assert traces(office.path, "zanzibar") == []


def test_own_words_stay_and_are_named(office, steward):
    sentence = "The zanzibar biopsy came back on Monday."
    first, copy = say(office, sentence), say(office, f"Heard this. {sentence}", sender="cara.voss@firm.example")
    edit(office, "## Notes\n", f"## Notes\n\n{sentence}\n")
    result = json.loads(steward("forget", first.ref, "--yes", "--json").stdout)
    assert result["repeated_in"] == [copy.ref, str(office.memory / "projects/elm-wharf.md")]
    assert sentence in text_of(office)


def test_a_person_goes_with_their_linked_identities_and_an_import_does_not_bring_them_back(office, steward):
    pat = "Pat Quagmire <pat.quagmire@else.example>"
    slack = export(post("The xylophone is here.", user="U0PAT"))
    slack["users.json"] = [*slack["users.json"], {"id": "U0PAT", "team_id": "T1", "real_name": "Pat Quagmire"}]
    files = {
        "1.eml": mail("About zanzibar.", From=pat),
        "2.eml": mail("Both of you, please reply.", "2", From=ME, To=f"{pat}, {BEN}", Subject="Both"),
        "3.eml": mail(f"Look.\n\n-----Original Message-----\nFrom: {pat}\nSubject: x\n\nHi", "3", Subject="Look"),
    }
    bring(office, files), bring(office, slack)
    raise_item(office, "Could you sign?", sender=ME, to=["pat.quagmire@else.example"], item={"title": "Ask Quagmire"})
    people.decide(office, "U0PAT", "pat.quagmire@else.example", same=True)
    linking.add_priority(office, "The lease", ["pat.quagmire@else.example", BEN])
    change_rules(office, add=[Rule("lower", "U0PAT"), Rule("raise", BEN)])
    corrections.add(office, "Buy flowers", person="U0PAT")
    job.run(office)

    told = steward("forget", "--person", "Pat Quagmire", stdin="y\n").output
    assert "This forgets 2 messages, 1 item" in told
    assert "people/pat-quagmire" in told
    assert bring(office, files | {"old.eml": mail("More zanzibar.", "9", From=pat)}).excluded == 1
    bring(office, slack), job.run(office)
    assert traces(office.path, *WORDS, "U0PAT") == []
    assert [rule.subject for rule in read_preferences(office).rules] == [BEN]
    assert [item.title for item in list_items(office)] == ["Buy flowers"]
    assert priorities.active(office)[0].people == (BEN,)
    assert [each.id for each in messages.get(office, "mail:2@x").addressees] == [BEN]
    assert "nothing left" in steward("forget", "--person", "U0PAT").output
    assert store(office, "Hello again.", sender="U0PAT", at=NOW + timedelta(hours=1)).text == "Hello again."


def test_a_new_exclusion_leaves_or_forgets_what_is_stored(home, steward):
    bring(home, {"1.eml": mail(SECRET, From="dr@mail.quagmire.example"), "2.eml": mail("Kept.", "2", Subject="Kept")})
    bring(home, export(post("The xylophone."), folder="private"))
    change_rules(home, add=[Rule("lower", "#private")])
    assert "(1 message) stays" in steward("exclude", "add", "domain", "quagmire.example").output
    assert "Forgot 1 message" in steward("exclude", "add", "channel", "private", "--forget").output
    assert (messages.get(home, "mail:1@x").state, read_preferences(home).rules) == ("present", [])
    steward("forget", "--excluded", "--yes")
    assert traces(home.path, *WORDS) == [("quagmir", "exclusions.txt")]
    assert messages.get(home, "mail:2@x").text == "Kept."


@pytest.mark.parametrize(
    ("arguments", "stdin", "code"),
    [
        (["mail:1@x"], "n\n", 3),
        (["mail:1@x"], "", 3),
        (["mail:1@x", "--dry-run", "--yes"], None, 0),
        (["mail:1@x", "mail:none", "--yes"], None, 2),
        (["mail:1@x", "--excluded", "--yes"], None, 2),
        (["ben@firm.example", "--yes"], None, 2),
        (["--person", ME, "--yes"], None, 2),
        (["--person", "", "--yes"], None, 2),
        (["--person", "nobody@else.example", "--yes"], None, 2),
        (["--yes"], None, 2),
    ],
)
def test_nothing_goes_without_a_clear_yes(home, steward, arguments, stdin, code):
    bring(home, ORIGINAL)
    steward("forget", *arguments, stdin=stdin, code=code)
    assert messages.get(home, "mail:1@x").text == SECRET


@pytest.mark.parametrize("step", [("evidence.erased_quotes", "sweep"), ("jobs.lifecycle.scrubbing", "_rewrite_files")])
def test_the_job_finishes_a_forget_that_was_killed(home, steward, step):
    bring(home, ORIGINAL | ECHOES)
    index.catch_up(home)
    killed_at(f"steward.{step[0]}", step[1], "forget", "mail:1@x", "--yes")
    assert traces(home.path, *WORDS)
    assert "not finished" in retention.warnings(home)[0]
    steward("run", "retention")
    assert (traces(home.path, *WORDS), retention.warnings(home)) == ([], [])


def test_a_reader_that_pins_the_log_is_reported_and_the_job_tries_again(home):
    message = store(home, SECRET)
    home.db.execute("PRAGMA busy_timeout = 10")
    with closing(sqlite3.connect(home.database, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM messages").fetchall()
        intake.erase(home, [message.id], "deleted")
        report = retention.run(home)
        assert (report.exit_code, "still reading" in report.problems[0]) == (1, True)
    assert retention.run(home).exit_code == 0
    assert traces(home.path, *WORDS) == []


def test_connected_sources_keep_nothing_of_what_was_deleted_there_or_of_a_forgotten_person(home, steward, tmp_path):
    with running_broker(home), Services(home, tmp_path) as services:
        profile = {"real_name": "Pat Marzipan", "email": "marzipan@firm.example"}
        services.slack.users.append(person("U0PAT", "Pat Marzipan", profile=profile))
        services.connect_outlook(), services.connect_slack()
        deleted = services.graph.deliver(SECRET, subject="Quagmire results")
        services.graph.deliver(f"So sorry.\n\n{QUOTED}", subject="RE: Quagmire results")
        services.slack.post("A word from me.", user="U0PAT")
        services.collect(), index.catch_up(home)
        assert len({word for word, _ in traces(home.path, *WORDS, "marzipan")}) == 5
        services.graph.purge(deleted)
        services.collect()
        steward("run", "retention")
        assert traces(home.path, *WORDS) == []
        steward("forget", "--person", "U0PAT", "--yes")
        services.collect(later=timedelta(days=2))
        assert (traces(home.path, "marzipan"), services.texts()) == ([], ["So sorry."])


@given(st.lists(st.text("abcdefé語", min_size=2, max_size=9), min_size=8, max_size=30), st.data())
def test_a_sentence_is_known_however_it_is_wrapped_and_quoted(words, data):
    gaps = st.sampled_from([" ", "  ", "\n", "\n> ", "\n> > "])
    wrapped = "".join(word + data.draw(gaps) for word in words[:-1]) + words[-1]
    assert phrases(f"Ben wrote:\n> {wrapped.upper()}.\n>\n> Bye") == phrases(" ".join(words)) != {}
