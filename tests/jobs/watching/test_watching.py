import gzip
import json
import os
import random
import time
from datetime import timedelta

import pytest

from steward.base.errors import BadInput
from steward.evidence.mail import files as mail_files
from steward.jobs.running import run_job
from steward.jobs.watching import job
from steward.jobs.watching.watches import add_watch, list_watches, remove_watch
from steward.operations.brief.freshness import freshness
from tests.evidence.files import mail, mbox, stored, write
from tests.world import ME

MULTIPART = mail("--b\n\nFirst part.\n--b\n\nSecond part.\n--b--", "m", Content_Type="multipart/mixed; boundary=b")


@pytest.fixture
def box(home, tmp_path):
    folder = tmp_path / "mail"
    folder.mkdir()
    add_watch(home, folder)
    return folder


@pytest.fixture
def parsed(monkeypatch):
    """The raw mails that the reader is given."""
    seen, split_head = [], mail_files.split_head
    monkeypatch.setattr(mail_files, "split_head", lambda raw: seen.append(raw) or split_head(raw))
    return seen


def added(home):
    return run_job(home, "watch").counts.get("added", 0)


def texts(home):
    return {each.ref: each.text for each in stored(home)}


def append(path, content):
    with path.open("ab") as file:
        file.write(content)


def numbered(*numbers, **headers):
    return mbox(*(mail(f"Note {number}.", str(number), **headers) for number in numbers))


def age(path, seconds):
    os.utime(path, (time.time() - seconds,) * 2)


def test_a_maildir_mail_is_read_once_through_its_renames(home, box, parsed):
    write(box, {"new/1.host,U=1": mail(), "tmp/2.host": mail(key="2"), "cur/3.host:2,T": mail(key="3")})
    assert added(home) == 1
    (box / "new/1.host,U=1").rename(box / "cur/1.host,U=1:2,RS")
    assert (run_job(home, "watch").summary, len(parsed)) == ("", 1)
    (box / "tmp/2.host").rename(box / "new/2.host")
    (box / "cur/3.host:2,T").rename(box / "cur/3.host:2,S")
    assert (added(home), len(parsed)) == (2, 3)


def test_mail_rescued_from_spam_is_taken_in(home, box):
    write(box, {".Junk/cur/1.host:2,": mail(), "cur/.keep": b""})
    assert added(home) == 0
    (box / ".Junk/cur/1.host:2,").rename(box / "cur/1.host:2,")
    assert added(home) == 1


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_an_mbox_is_read_from_its_last_mail_even_after_flags_change(home, tmp_path, parsed, line_end):
    path = tmp_path / "INBOX"
    path.write_bytes(numbered(*range(20), X_Mozilla_Status="0000").replace(b"\n", line_end))
    add_watch(home, path)
    assert added(home) == 20
    for number in (20, 21):
        parsed.clear()
        path.write_bytes(path.read_bytes().replace(b"Status: 0000", b"Status: 0001"))
        append(path, numbered(number, X_Mozilla_Status="0000").replace(b"\n", line_end))
        assert (added(home), len(parsed)) == (1, 2)


def test_compaction_loses_nothing_and_doubles_nothing(home, box):
    write(box, {"INBOX": numbered(1, 2, 3)})
    added(home)
    write(box, {"nstmp": numbered(3, 4, 5)})
    assert added(home) == 0
    (box / "nstmp").rename(box / "INBOX")
    assert added(home) == 2
    assert sorted(texts(home)) == [f"mail:{number}@x" for number in range(1, 6)]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", ["INBOX", "new/1.host"])
def test_a_file_written_in_pieces_reads_as_if_written_at_once(home, box, name, seed):
    long = mail("\n\n".join(f"Paragraph {number}." for number in range(9)), "long")
    content = mbox(long, MULTIPART, mail()) if name == "INBOX" else long
    dice, path = random.Random(seed), write(box, {name: b""}) / name
    while content:
        cut = dice.choice([dice.randint(1, 60), content.find(b"\n") + 1])
        append(path, content[:cut])
        content = content[cut:]
        added(home)
    found = texts(home)
    assert found.pop("mail:long@x").split("\n\n") == [f"Paragraph {number}." for number in range(9)]
    others = {"mail:m@x": "First part.\n\nSecond part.", "mail:1@x": "Please send the plan."}
    assert found == (others if name == "INBOX" else {})
    assert list_watches(home)[0].failed == []


def test_a_mail_that_stays_unfinished_is_taken_once_its_file_is_quiet(home, box):
    write(box, {"INBOX": mbox(mail()).rstrip()})
    assert added(home) == 0
    age(box / "INBOX", 600)
    assert added(home) == 1


def test_only_the_mail_of_a_thunderbird_profile_is_read_and_nothing_is_written(home, box):
    files = {
        "prefs.js": b"//",
        "cache2/entries/A": mail(key="cached"),
        "ImapMail/host/INBOX": numbered(1),
        "ImapMail/host/INBOX.msf": b"// <!-- <mdb:mork",
        "ImapMail/host/[Gmail].sbd/Sent Mail": numbered(2, From=ME),
        "Mail/Local Folders/Trash": numbered(3),
    }
    write(box, files)

    def state():
        return {path: (path.stat().st_mtime_ns, path.stat().st_ctime_ns) for path in (box, *box.rglob("*"))}

    before = state()
    assert run_job(home, "watch").counts == {"added": 2}
    assert [(each.ref, each.own) for each in stored(home)] == [("mail:1@x", False), ("mail:2@x", True)]
    assert state() == before


@pytest.mark.parametrize("leaves_mount_point", [False, True])
def test_a_folder_that_vanishes_shows_as_stale_and_is_not_read_again(home, box, parsed, leaves_mount_point):
    write(box, {"cur/1.host": mail()})
    added(home)
    away = box.rename(box.with_name("away"))
    if leaves_mount_point:
        box.mkdir()
    report = run_job(home, "watch")
    assert (report.exit_code, "gone or empty" in report.problems[0]) == (1, True)
    assert [(each.stale, "gone or empty" in each.note) for each in freshness(home)] == [(True, True)]
    away.rename(box)
    assert (run_job(home, "watch").problems, len(parsed), list_watches(home)[0].problem) == ([], 1, None)


def test_a_folder_that_nothing_fills_any_more_is_stale(home, box):
    path = write(box, {"cur/1.host": mail()}) / "cur/1.host"
    assert [each.stale for each in freshness(home)] == [True]
    for days, stale in ((1, False), (3, True)):
        os.utime(path, ((home.now() - timedelta(days=days)).timestamp(),) * 2)
        added(home)
        assert [(each.stale, "program that fills it" in each.note) for each in freshness(home)] == [(stale, stale)]


def test_what_cannot_be_read_is_told_once_and_stays_listed(home, box, steward):
    write(box, {"INBOX": numbered(1) + mbox(b"\0\1\2\n") + numbered(2)})
    assert "message 2 (line 10)" in run_job(home, "watch").problems[0]
    append(box / "INBOX", numbered(3))
    assert run_job(home, "watch").problems == []
    assert "INBOX, message 2 (line 10): It has none" in steward("watch", "list").stdout


@pytest.mark.parametrize("kind", ["maildir", "mbox"])
def test_a_stopped_pass_carries_on(home, box, parsed, monkeypatch, kind):
    monkeypatch.setattr("steward.evidence.importing._BATCH_MESSAGES", 4)
    maildir = {f"cur/{number}.host": mail(key=str(number)) for number in range(10)}
    write(box, maildir if kind == "maildir" else {"INBOX": numbered(*range(10))})
    monkeypatch.setattr(home.stopping, "is_set", lambda: bool(parsed))
    added(home)
    assert (len(stored(home)), list_watches(home)[0].synced_at) == (4, None)
    monkeypatch.setattr(home.stopping, "is_set", lambda: False)
    assert (added(home), len(parsed)) == (6, 11)


@pytest.mark.parametrize(("pack", "first_turn"), [(bytes, 4), (gzip.compress, 10)])
def test_a_pass_gives_way_only_where_it_can_carry_on(home, box, monkeypatch, pack, first_turn):
    monkeypatch.setattr("steward.evidence.importing._BATCH_MESSAGES", 4)
    monkeypatch.setattr("steward.store.turns.should_pause", lambda: True)
    write(box, {"INBOX": pack(numbered(*range(10)))})
    assert job.run(home).counts == {"added": first_turn}


def test_the_commands(home, steward, tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "in", {"a.mbox": numbered(1), "notes.txt": b"eggs"}))
    assert steward("watch", "add", "a.mbox").stdout == steward("watch", "add", "./a.mbox").stdout
    assert "not a file that can be followed" in steward("watch", "add", "notes.txt", code=2).stderr
    assert "no file or folder" in steward("watch", "add", "typo", code=2).stderr
    assert "1 new message" in steward("run", "watch").stdout
    assert [each["path"] for each in json.loads(steward("watch", "list", "--json").stdout)] == [f"{tmp_path}/in/a.mbox"]
    steward("watch", "remove", "a.mbox")
    assert "is not watched" in steward("watch", "remove", "a.mbox", code=2).stderr
    assert len(stored(home)) == 1


def test_the_home_cannot_be_watched(home):
    with pytest.raises(BadInput, match="own folder"):
        add_watch(home, home.path.parent)


def test_a_watch_that_is_added_again_starts_afresh(home, box, parsed):
    write(box, {"cur/1.host": mail()})
    added(home)
    remove_watch(home, box)
    add_watch(home, box)
    assert (added(home), len(parsed)) == (0, 2)


def test_a_calendar_file_is_followed(home, steward, tmp_path):
    path = tmp_path / "work.ics"
    for sequence, title in enumerate(("Quay walk", "Harbour tour")):
        event = f"UID:1\nSEQUENCE:{sequence}\nDTSTAMP:20270301T000000Z\nDTSTART:20270315T120000Z\nSUMMARY:{title}"
        path.write_text(f"BEGIN:VCALENDAR\nVERSION:2.0\nBEGIN:VEVENT\n{event}\nEND:VEVENT\nEND:VCALENDAR\n")
        add_watch(home, path)
        assert "event" in run_job(home, "watch").summary
        agenda = json.loads(steward("agenda", "--day", "2027-03-14", "--days", "3", "--json").stdout)
        assert [each["title"] for each in agenda] == [title]
    assert f"{path}, in sync as of" in steward("status").stdout


def test_no_watch_outlives_a_reset_or_travels_in_an_export_and_adding_it_again_doubles_nothing(
    home, box, steward, tmp_path
):
    write(box, {"Inbox": numbered(1, 2)})
    assert added(home) == 2
    steward("export", tmp_path / "out")
    assert not [path for path in (tmp_path / "out").rglob("*") if "watch" in path.name]
    home.close()
    steward("reset", "--yes")
    assert (box / "Inbox").read_bytes() == numbered(1, 2)
    assert "steward watch add" in steward("restore", tmp_path / "out").output
    append(box / "Inbox", numbered(3))
    assert (list_watches(home), added(home)) == ([], 0)
    add_watch(home, box)
    assert (added(home), len(stored(home))) == (1, 3)
