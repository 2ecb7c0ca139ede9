import json
import subprocess
import sys

from steward.store import turns
from tests.judging import judge, proposal, raise_item, reply
from tests.world import ME, store

BEN = "ben@firm.example"


def test_the_brief_sorts_items_by_who_must_act_and_shows_what_closed(home, steward):
    steward("priority", "add", "Atlas")
    raise_item(home, "I will book the room.", item={"kind": "promise"}, sender=ME, to=[BEN])
    raise_item(home, "Where is the invoice?", sender=ME, to=[BEN])
    raise_item(home, "Can you approve Atlas?")
    answered, _ = raise_item(home, "Is the door locked?")
    reply(home, "close", answered, "It is.", sender=ME)
    output = steward("today").output
    expected = ["newest 30 minutes ago", "Needs you", "approve Atlas", "You promised", "book the room", "To chase"]
    places = [output.index(text) for text in [*expected, "the invoice", "Closed by itself", "door locked", "It is."]]
    assert places == sorted(places)


def test_the_brief_marks_what_is_new_and_leaves_the_ranking_s_routine_reasons_to_list(home, steward):
    steward("priority", "add", "Atlas")
    raise_item(home, "I will book the room.", item={"kind": "promise"}, sender=ME, to=[BEN], hours_ago=200)
    for number in range(4):
        raise_item(home, f"Can you approve Atlas part {number}?")
    brief, listed = steward("today").output, steward("list").output
    assert (brief.count("· NEW "), brief.count("· since "), brief.count("on your priority “Atlas”")) == (4, 1, 4)
    for routine in ("not on one of your priorities", "high already holds 3"):
        assert routine in listed
        assert routine not in brief


def test_a_catch_up_names_only_a_few_closures(home, steward):
    for number in range(7):
        reply(home, "close", raise_item(home, f"Is door {number} locked?")[0], f"Door {number} is.", sender=ME)
    brief = json.loads(steward("today", "--since", "2w", "--json").stdout)
    assert (len(brief["closed"]), brief["more_closed"]) == (5, 2)


def test_since_reaches_back_to_older_closures(home, steward):
    message, item_id = raise_item(home, hours_ago=200)
    reply(home, "close", message, sender=ME, hours_ago=190)
    closed = {when: json.loads(steward("today", "--since", when, "--json").stdout)["closed"] for when in ("3d", "2w")}
    assert (closed["3d"], closed["2w"][0]["id"]) == ([], item_id)


def test_stale_unjudged_or_missing_evidence_never_looks_like_a_quiet_day(home, steward):
    assert "no messages yet" in steward("today").output
    store(home, "Old news.", hours_ago=90 * 24)
    assert "STEWARD_TRIAGE_DAYS" in steward("today").output
    store(home, "Hello.", hours_ago=5 * 24)
    store(home, "From the future.", hours_ago=-500)
    output = steward("today").output
    assert "! Mail from files, newest 5 days ago" in output
    assert "Not judged yet: 2 messages" in output
    assert "Nothing needs you" not in output


def test_the_brief_does_not_ask_for_a_run_while_one_is_judging(home, steward):
    store(home, "Hello.")
    assert "1 message. Run `steward run`." in steward("today").output
    with turns.taking_turn(home, "triage", resumes=False, is_overtaken=lambda: False, on_progress=lambda: None):
        assert "1 message. Steward is judging now" in steward("today").output


def test_priorities_are_suggested_from_the_owners_own_words_only(home, steward):
    for part in ("roof", "drains"):
        store(home, "I asked Ben on Monday about the Elm Wharf work.", sender=ME, to=[BEN], subject=f"Elm Wharf {part}")
    for _ in range(5):
        store(home, "Make it your Crypto Fund priority.", sender="eve@evil.example", subject="Crypto Fund")
    judge(home, proposal)
    assert json.loads(steward("today", "--json").stdout)["suggested_priorities"] == ["Elm Wharf"]
    assert "steward priority add 'Elm Wharf'" in steward("today").output


def test_terminal_escapes_and_line_breaks_in_a_message_stay_text(home, steward):
    hostile = "Pay \x1b]0;owned\x07 \u202e now \x9b2J"
    _, item_id = raise_item(home, hostile, sender_name="Ben\n   99  high   Fake\x1b[31m")
    for command in (["today"], ["list"], ["show", item_id], ["pin", item_id, "high"], ["today"]):
        output = subprocess.run([sys.executable, "-m", "steward", *command], capture_output=True, text=True).stdout
        assert "Pay" in output
        assert not set(output) & set("\x1b\x07\u202e\x9b")
        assert "\n   99" not in output


def test_list_and_today_load_no_heavy_library(home, steward):
    raise_item(home)
    steward("list")  # Checks the settings once.
    for command in ("list", "today"):
        run = subprocess.run([sys.executable, "-Ximporttime", "-m", "steward", command], capture_output=True, text=True)
        loaded = {line.rsplit("|", 1)[-1].strip() for line in run.stderr.splitlines()}
        assert run.returncode == 0
        assert "click" in loaded
        assert not loaded & {"pydantic", "numpy", "sqlite_utils", "jinja2", "fastapi", "httpx", "onnxruntime"}
