"""What a newcomer types before reading the manual."""

import json
import os
import subprocess
import sys

from tests.judging import raise_item
from tests.world import ME, MY_NAME


def test_a_mistyped_command_names_the_nearest(steward):
    assert "Did you mean 'today'?" in steward("todya", code=2).stderr
    assert "Did you mean 'priority'?" in steward("priorities", code=2).stderr
    assert "Did you mean" not in steward("xyzzy", code=2).stderr


def test_help_is_also_a_word(steward):
    assert steward("--help").stdout.partition("Every day:")[2].split()[0] == "today"
    assert steward("help").stdout == steward("--help").stdout
    assert steward("help", "priority", "add").stdout == steward("priority", "add", "--help").stdout


def test_run_names_its_jobs_below_a_short_usage_line(steward):
    usage, *rest = steward("run", "--help").stdout.splitlines()
    assert usage.endswith("run [OPTIONS] [JOB]")
    assert "consolidation" in " ".join(rest)


def test_init_again_needs_only_what_is_new(home, steward):
    added = json.loads(steward("init", "--me", "second@firm.example", "--json").stdout)
    assert added["name"] == MY_NAME
    assert {ME, "second@firm.example"} <= set(added["me"])
    assert json.loads(steward("init", "--name", "New Name", "--json").stdout) == added | {"name": "New Name"}


def test_priority_alone_lists_them(home, steward):
    steward("priority", "add", "Atlas")
    assert "Atlas" in steward("priority").stdout
    assert steward("priority", "--json").stdout == steward("priority", "list", "--json").stdout


def test_a_terminal_that_is_not_utf8_still_gets_the_list(home):
    raise_item(home, "Can you book the café in 東京?")
    environment = os.environ | {"PYTHONIOENCODING": "latin-1"}
    listed = subprocess.run([sys.executable, "-m", "steward", "list"], env=environment, capture_output=True, check=True)
    assert "café in ??".encode("latin-1") in listed.stdout


def test_a_day_without_mail_of_ones_own_is_no_cause_for_a_warning(home, steward, tmp_path):
    def hints(number, sender):
        file = tmp_path / f"{number}.eml"
        headers = f"From: {sender}\nTo: kim@firm.example\nDate: {home.now():%a, %d %b %Y %H:%M:%S %z}"
        file.write_text(f"{headers}\nMessage-ID: <{number}@firm.example>\nSubject: Hello\n\nNumber {number}.\n")
        return steward("import", file).stdout

    assert "None of these mails is yours" in hints(1, "ben@firm.example")
    hints(2, ME)
    assert "None of these" not in hints(3, "ben@firm.example")
