"""Input past each limit that the manual states, given to the real command under a cap on memory and time."""

import base64
import gzip
import json

import pytest

from tests import attached
from tests.attached import winmail
from tests.calendars import calendar, event
from tests.evidence.files import SEPARATOR, export, mail, mbox, post, stored, write, zipped
from tests.evidence.outlook_files import Item, msg
from tests.evidence.test_wrapped_mail import SMIME
from tests.hostile.capped import capped
from tests.memory.office import WHARF, open_office, say

MIB = 2**20


def nested(levels, core="Hello"):
    for level in range(levels):
        core = f"Content-Type: multipart/mixed; boundary=b{level}x\n\n--b{level}x\n\n{core}\n--b{level}x--".replace(
            "\n\nContent-Type", "\nContent-Type", 1
        )
    return b"Message-ID: <nested@x>\nFrom: ben@firm.example\n" + core.encode()


def nested_blocks(levels):
    block = {"type": "text", "text": "Deep"}
    for _ in range(levels):
        block = {"type": "rich_text_section", "elements": [block]}
    return block


def packed(folder, files):
    zipped(folder / "bad.zip", files)
    return {}


def crowded(folder):
    """A real zip's one directory entry, a million and one times."""
    content = zipped(folder / "bad.zip", {"a": b""}).read_bytes()
    start, end = content.index(b"PK\1\2"), content.index(b"PK\5\6")
    directory = content[start:end] * 1_000_001
    closing = content[end : end + 12] + len(directory).to_bytes(4, "little") + content[end + 16 :]
    return {"bad.zip": content[:start] + directory + closing}


def encrypted(folder):
    content = bytearray(zipped(folder / "bad.zip", {"a.eml": mail()}).read_bytes())
    content[content.index(b"PK\1\2") + 8] |= 1
    return {"bad.zip": bytes(content)}


def calendar_file(*components):
    return {"bad.ics": calendar(*components).encode()}


def nested_msg(levels):
    item = Item({})
    for _ in range(levels):
        item = Item({}, attachments=[{0x3701: item}])
    return msg(item)


MIXED = {"Content_Type": "multipart/mixed; boundary=b"}
DAY = "general/2027-03-09.json"
FILES = {
    "mail size": (lambda _: {"bad.eml": mail(b"word\n" * 13 * MIB + b"over" * MIB)}, "64 MiB"),
    "mail size in an mbox": (lambda _: {"bad.mbox": mbox(mail(b"x" * 200 * MIB))}, "64 MiB"),
    "header size": (
        lambda _: {"bad.eml": mail(Subject="Plan\nFrom: ben@firm.example\nX-Long: " + "x" * MIB)},
        "512 KiB",
    ),
    "parts": (lambda _: {"bad.eml": mail("--b\n\nx\n" * 1_000_000, **MIXED)}, "1000 parts"),
    "nested parts": (lambda _: {"bad.eml": nested(31)}, "30"),
    "nested size": (lambda _: {"bad.eml": nested(9, "words\n" * 6 * MIB)}, "256 MiB"),
    "nested folders": (lambda _: {"deep/" * 32 + "bad.eml": mail()}, "30"),
    "Slack file size": (lambda _: export() | {DAY: b"[" + b"{}," * 22 * MIB + b"{}]"}, "64 MiB"),
    "nested Slack blocks": (lambda _: export(post("", blocks=[nested_blocks(31)])), "30"),
    "nested JSON": (lambda _: export() | {DAY: b"[" * MIB}, "nested"),
    "calendar size": (lambda _: calendar_file(["X-NOTE:" + "x" * 33 * MIB]), "32 MiB"),
    "events": (lambda _: calendar_file(*[["BEGIN:VEVENT", "END:VEVENT"]] * 50_001), "50,000 events"),
    "attendees": (lambda _: calendar_file(*[event(*["ATTENDEE:mailto:a@firm.example"] * 4000)] * 225), "250,000"),
    "nested calendar": (lambda _: calendar_file(["BEGIN:VEVENT"] * MIB), "30"),
    "endless recurrence": (lambda _: calendar_file(event("RRULE:FREQ=SECONDLY")), "once a day"),
    "emlx size": (lambda _: {"bad.emlx": b"99\n" + mail(b"x" * 65 * MIB)}, "64 MiB"),
    "winmail size": (lambda _: {"winmail.dat": winmail() + bytes(65 * MIB)}, "64 MiB"),
    "nested S/MIME": (lambda _: {"bad.eml": mail(base64.encodebytes(b"\x30\x80" * MIB), **SMIME)}, "damaged"),
    "nested .msg": (lambda _: {"bad.msg": nested_msg(32)}, "30"),
    "gzip bomb": (lambda _: {"bad.mbox.gz": gzip.compress(SEPARATOR + mail(b"x" * 60 * MIB))}, "200 times"),
    "zip bomb": (lambda folder: packed(folder, {"a.eml": mail(b"x" * 60 * MIB)}), "200 times"),
    "files in a zip": (crowded, "500,000"),
    "path out of a zip": (lambda folder: packed(folder, {"../a.eml": mail()}), "out of the archive"),
    "encrypted zip": (encrypted, "encrypted"),
    "zip in a zip": (
        lambda folder: packed(folder, {"a.zip": zipped(folder / "bad.zip", {"a": b""}).read_bytes()}),
        "inside an archive",
    ),
}


@pytest.mark.parametrize("limit", FILES)
def test_a_file_past_a_limit_is_named_and_the_rest_is_read(home, tmp_path, record_property, limit):
    make, words = FILES[limit]
    folder = write(tmp_path / "good", {"a.eml": mail("Before", "a"), "z.eml": mail("After", "z")})
    (bad := tmp_path / "bad").mkdir()
    ran = capped("import", folder / "a.eml", write(bad, make(bad)), folder / "z.eml", "--json")
    record_property("CPU seconds", round(ran.cpu_seconds, 1))
    assert [each.text for each in stored(home)] == ["Before", "After"]
    (failure,) = ran.json["failed"]
    assert words in failure["reason"]


def test_the_extractor_names_each_bomb_and_reads_the_next_file(home, record_property):
    packed = winmail("Deep")
    for _ in range(6):
        packed = winmail(inner=packed)
    made = attached.bombs() | {"winmail.dat": (packed, "too_large"), "big.txt": (b"x" * 26 * MIB, "too_large")}
    ref = attached.receive(home, attached.mail("Files.", {"a.txt": b"Sound"} | {name: made[name][0] for name in made}))
    record_property("CPU seconds", round(capped("run", "extract").cpu_seconds, 1))
    states = {each["name"]: each["state"] for each in capped("get", ref, "--json").json["attachments"]}
    assert states == {"a.txt": "read"} | {name: fault for name, (_, fault) in made.items()}


def test_series_without_end_or_occurrence_do_not_hold_up_the_agenda(home, tmp_path, record_property):
    rules = ["FREQ=DAILY", "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30", "FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30;COUNT=999999999"]
    series = [event(f"RRULE:{rule}", uid=n, title=n, start="19700101T090000Z") for n, rule in enumerate(rules * 100)]
    imported = capped("import", write(tmp_path / "given", calendar_file(*series)))
    shown = capped("agenda", "--json")
    record_property("CPU seconds", round(imported.cpu_seconds + shown.cpu_seconds, 1))
    assert len(shown.json) == 100


def test_long_fields_are_cut_and_the_whole_run_copes(home, tmp_path, record_property):
    body = "Could you send the plan? " * 20_000
    long = mail(body, Subject="s " * 5000, From=f"{'N' * 5000} <ben@firm.example>")
    capped("import", write(tmp_path / "given", {"a.eml": long}))
    (message,) = stored(home)
    assert (len(message.text), len(message.subject), len(message.sender_name)) == (200_000, 999, 200)
    record_property("CPU seconds", round(capped("run").cpu_seconds, 1))
    assert len(capped("list", "--json").json) == 1


EDITED = {
    "config size": ("config.toml", "#" * 3 * MIB, ["list"], 2, "2 MiB"),
    "config nesting": ("config.toml", "port = " + "[" * MIB, ["list"], 2, "not valid TOML"),
    "config dotted key": ("config.toml", "a." * 200_000 + "a = 1", ["list"], 2, "config.toml"),
    "config number": ("config.toml", "port = " + "9" * 5000, ["list"], 2, "config.toml"),
    "policy size": ("egress.toml", "#" * 65_537, ["policy", "review"], 4, "64 KiB"),
    "policy dotted key": ("egress.toml", "a." * 32_000 + "a = 1", ["policy", "review"], 4, "egress.toml"),
    "exclusions size": ("exclusions.txt", "# x\n" * MIB, ["exclude", "list"], 2, "2 MiB"),
    "preferences size": ("preferences.md", "x\n" * 2 * MIB, ["today"], 0, "2 MiB"),
    "preferences rules": (
        "preferences.md",
        "".join(f"- raise in #c{n}\n" for n in range(90_000)),
        ["today"],
        0,
        "20 rules",
    ),
    "page size": (f"memory/{WHARF}.md", "x" * 3 * MIB, ["run", "memory"], 1, "2 MiB"),
}


@pytest.mark.parametrize("limit", EDITED)
def test_an_edited_file_past_a_limit_is_named_and_left_as_it_is(home, record_property, limit):
    name, content, command, code, words = EDITED[limit]
    if name.startswith("memory/"):
        open_office(home)
        say(home, "The roof survey is scheduled for 2 April.")
    (home.path / name).write_text(content)
    ran = capped(*command, code=code)
    record_property("CPU seconds", round(ran.cpu_seconds, 1))
    assert words in ran.stdout + ran.stderr and len(ran.stdout + ran.stderr) < 3000
    assert (home.path / name).read_text() == content


ARGUMENTS = {
    "question": (["ask", "x" * 1001], "1,000"),
    "query": (["search", "x" * 10_001], "10,000"),
    "hits": (["search", "x", "--limit", 1001], "1000"),
    "priority": (["priority", "add", "x" * 201], "200"),
    "claim": (["memory", "add", "index", "x" * 4001], "4000"),
    "note": (["remember", "x" * 10_001], "10000"),
    "note's name": (["remember", "x", "--name", "x" * 61], "60"),
    "note's source": (["remember", "x", "--source", "x" * 501], "500"),
    "note's projects": (["remember", "x", *(f"--project=p{n}" for n in range(11))], "10"),
    "board entry": (["board", "post", "task", "goal", "x" * 4001], "4000"),
    "board expiry": (["board", "post", "task", "goal", "x", "--hours", 24 * 90 + 1], "2160"),
}


@pytest.mark.parametrize("limit", ARGUMENTS)
def test_an_argument_past_a_limit_is_refused(home, record_property, limit):
    command, figure = ARGUMENTS[limit]
    ran = capped(*command, code=2)
    record_property("CPU seconds", round(ran.cpu_seconds, 1))
    assert figure.replace(",", "") in ran.stderr.replace(",", "") and len(ran.stderr) < 500


def test_an_endless_question_costs_the_next_one_nothing(home):
    ran = capped("ask", "-", "--json", stdin="x " * 150 * MIB + "\nWhat do I owe?\n", code=1)
    refused, answered = map(json.loads, ran.stdout.splitlines())
    assert "1,000" in refused["error"] and answered["answered_by"] == "ledger"


@pytest.mark.parametrize(("member", "code", "words"), [("manifest.json", 4, "64 MiB"), ("other", 2, "manifest.json")])
def test_an_export_that_is_a_bomb_makes_no_home(tmp_path, member, code, words):
    bomb = zipped(tmp_path / "export.zip", {member: b" " * 65 * MIB})
    assert words in capped("restore", bomb, code=code).stderr
    assert not (tmp_path / "home" / "ledger.db").exists()
