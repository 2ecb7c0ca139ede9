import json
import subprocess
import sys

import pytest

from steward.evidence import intake
from tests.recall.scenes import claim
from tests.world import store


def refs(line):
    return [hit["ref"] for hit in json.loads(line)]


def test_search_gives_headers_and_get_the_exact_record(home, steward):
    message = store(home, "The ferry\n\n  leaves at six.", subject="Crossing")
    result = steward("search", "ferry", "times", "--json")
    header = {"ref": message.ref, "at": "2027-03-10T08:00:00+00:00", "from": "Ben <ben@firm.example>"}
    assert json.loads(result.stdout)[0].items() >= (header | {"snippet": "The ferry leaves at six."}).items()
    assert "lexical" in result.stderr
    record = json.loads(steward("get", message.ref, "--json").stdout)
    assert record.items() >= (header | {"subject": "Crossing", "text": message.text}).items()


def test_each_line_of_input_gets_one_line_even_if_blank_or_bad(home, steward):
    ref = store(home, "The ferry leaves at six.").ref
    lines = b"\xef\xbb\xbfferry\r\n\n\xff ferry\n" + b"x" * 10_001 + b"\nsix"
    printed = steward("search", "-", "--json", stdin=lines, code=2).stdout.splitlines()
    assert [refs(line) for line in printed] == [[ref], [], [ref], [], [ref]]


def test_an_answer_is_flushed_before_the_next_line_is_read(home):
    ref = store(home, "The ferry leaves at six.").ref
    command = [sys.executable, "-m", "steward", "search", "-", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print("ferry", file=process.stdin, flush=True)
        assert refs(process.stdout.readline()) == [ref]


@pytest.mark.parametrize("option", ["--as-of", "--until"])
@pytest.mark.parametrize("day", ["2027-03-09", "yesterday"])
def test_a_day_includes_its_evening(home, steward, option, day):
    evening = store(home, "Ferry", hours_ago=10)
    store(home, "Ferry", hours_ago=8)
    assert refs(steward("search", "ferry", option, day, "--json").stdout) == [evening.ref]


def test_a_query_may_start_with_a_dash_but_a_misspelt_option_is_refused(home, steward):
    ref = store(home, "It was -5 this morning.").ref
    assert refs(steward("search", "-5 this morning", "--json").stdout) == [ref]
    assert "No such option" in steward("search", "morning", "--limt", "3", code=2).stderr
    assert "Usage" in steward("search", "-h").stdout
    assert "Give a QUERY" in steward("search", code=2).stderr


def test_terminal_escapes_in_a_message_are_not_printed(home, steward):
    ref = store(home, "Ferry \x1b]0;title\x07 times").ref
    for printed in (steward("search", "ferry").stdout, steward("get", ref).stdout):
        assert "Ferry \ufffd]0;title\ufffd times" in printed


def test_get_explains_what_is_missing(home, steward):
    message = store(home, "The ferry leaves at six.")
    assert "no message" in steward("get", "mail:absent", code=2).stderr
    intake.erase(home, [message.id], "cleared")
    assert "Retention has cleared" in steward("get", message.ref).stdout
    intake.erase(home, [message.id], "forgotten")
    assert "was forgotten" in steward("get", message.ref, code=2).stderr


def test_get_shows_a_claim_until_it_is_retracted(home, steward):
    ref = f"claim:{claim(home, 'Deploys are frozen.')}"
    assert "Deploys are frozen." in steward("get", ref).stdout
    home.db.execute("UPDATE claims SET state = 'retracted'")
    assert "deleted from memory" in steward("get", ref, code=2).stderr


def test_a_sender_with_no_address_is_shown_by_name(home, steward):
    message = store(home, "Hello.", sender="", sender_name="Ben Whitfield")
    assert json.loads(steward("get", message.ref, "--json").stdout)["from"] == "Ben Whitfield"


def test_get_takes_a_notes_bare_name(home, steward):
    steward("remember", "The side gate sticks.", "--name", "gate")
    assert json.loads(steward("get", "gate", "--json").stdout)["text"] == "The side gate sticks."
    steward("get", "door", code=2)
