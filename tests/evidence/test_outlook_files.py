import random
import struct
import sys
from contextlib import closing
from datetime import UTC, datetime
from importlib.util import find_spec

import compressed_rtf
import pytest
from dateutil.rrule import rrulestr

from steward.evidence import intake
from steward.evidence.discovery import Discovery
from steward.evidence.findings import Failure
from steward.evidence.importing import import_paths
from steward.evidence.outlook_files import reader
from steward.evidence.owner.identity import Owner
from steward_protocol.outlook.recurrence import recurrence
from tests.evidence import outlook_files as made
from tests.evidence.files import bring, mail, stored, write, zipped
from tests.evidence.outlook_files import EightBit, Item, minutes, msg
from tests.world import ME, need

SENT = datetime(2027, 3, 9, 9, 0, 2, tzinfo=UTC)
BEN = "/O=FIRM/OU=FIRST/CN=RECIPIENTS/CN=BEN"
TO_ME = {0x0C15: 1, 0x3001: "Ada Byrne", 0x3003: "/O=FIRM/CN=ADA", 0x39FE: ME}
BODY, HTML, RTF, CLASS, SUBJECT, ID = 0x1000, 0x1013, 0x1009, 0x001A, 0x0037, 0x1035
BERLIN = struct.pack("<3i2x8H2x8H", -60, 0, -60, 0, 10, 0, 5, 3, 0, 0, 0, 0, 3, 0, 5, 2, 0, 0, 0)


def note(changes=(), recipients=(TO_ME,), attachments=()):
    """Internal mail, with no transport headers. None leaves a property out."""
    usual = {CLASS: "IPM.Note", SUBJECT: "Plan", 0x0039: SENT, ID: "<1@x>", BODY: "Please send the plan.\r\n"}
    usual |= {0x0C1A: "Ito, Ben", 0x0C1F: BEN, 0x5D01: "ben@firm.example"} | dict(changes)
    return Item({key: value for key, value in usual.items() if value is not None}, list(recipients), list(attachments))


def pst(folders, sent=None):
    need(find_spec("pypff"), "the extra pst is not installed")
    return made.pst(folders, sent)


def both(*items):
    return {"a.pst": pst({"Inbox": list(items)})} | {f"{number}.msg": msg(each) for number, each in enumerate(items)}


def found(tmp_path, files):
    with closing(Discovery(Owner("Ada Byrne", frozenset([ME])))) as discovery:
        return list(discovery.read(write(tmp_path / "given", files)))


def pattern(kind, period, specific, first, last=None, deleted=(), changed=(0, b"")):
    """From 09:00 to 09:30."""
    numbers = [*specific, 0x2021 if last else 0x2023, 0, 1, len(deleted), *deleted, 0, first, last or 0x5AE980DF]
    head = struct.pack("<5H3I", 0x3004, 0x3004, 0x200B, kind, 0, 0, period, 0)
    return head + struct.pack(f"<{len(numbers) + 4}IH", *numbers, 0x3006, 0x3009, 540, 570, changed[0]) + changed[1]


def test_internal_mail_is_read_from_its_properties(tmp_path):
    file = {0x3705: 1, 0x3707: "Übersicht; 1.pdf", 0x370E: "application/pdf", 0x3701: b"%PDF\r\n\0\xff\n"}
    logo = {0x3705: 1, 0x3707: "logo.png", 0x370E: "image/png", 0x3701: b"PNG", 0x3714: 4}
    findings = found(tmp_path, both(note({0x1042: "<0@x>", SUBJECT: "Plan\nBcc: x"}, attachments=[file, logo])))
    assert len(findings) == 2
    for each in findings:
        read = each.message
        assert (read.ref, read.parent, read.at, read.subject) == ("mail:1@x", "mail:0@x", SENT, "Plan Bcc: x")
        assert (read.sender, read.sender_name, read.addressing) == ("ben@firm.example", "Ben Ito", "direct")
        assert read.text == "Please send the plan."
        assert [(part.name, part.read()) for part in each.parts] == [("Übersicht; 1.pdf", file[0x3701])]


def test_each_kind_of_body_and_code_page(tmp_path):
    rtf = rb"{\rtf1\ansi\ansicpg1251 \'cf\'eb\'e0\'ed\par}"
    items = [
        note({BODY: None, RTF: compressed_rtf.compress(rtf)}),
        note({BODY: None, HTML: "<p>План</p>".encode("koi8-r"), 0x3FDE: 20866}),
        note({BODY: EightBit("План".encode("cp1251")), 0x3FFD: 1251}),
    ]
    assert [each.text for each in found(tmp_path, both(*items))] == ["План"] * 6


def test_transport_headers_and_an_attached_mail_are_kept(tmp_path):
    headers = "Microsoft Mail Internet Headers Version 2.0\r\nList-Id:\r\n <news.x>\r\nContent-Type: text/html\r\n\r\n"
    attached = {0x3705: 5, 0x3701: note({BODY: "The older plan."})}
    (read,) = found(tmp_path, {"a.msg": msg(note({0x007D: headers}, attachments=[attached]))})
    assert (read.bulk, read.text, "The older plan." in read.rest) == (True, "Please send the plan.", True)


@pytest.mark.parametrize("order", [("a.eml", "a.pst", "0.msg"), ("a.pst", "0.msg", "a.eml")])
def test_the_same_mail_by_any_route_is_one_message(home, order):
    files = both(note({BODY: "Please send the plan <https://firm.example/plan> ."})) | {"a.eml": mail()}
    bring(home, {order[0]: files[order[0]]})
    first = stored(home)[0].text
    for name in order[1:]:
        assert bring(home, {name: files[name]}).duplicate == 1
    assert [each.text for each in stored(home)] == [first]


@pytest.mark.parametrize("order", [("a.eml", "0.msg"), ("a.pst", "a.eml", "0.msg", "a.pst")])
def test_a_mail_whose_exchange_sender_has_no_address_is_one_with_its_other_copy(home, order):
    files = both(note({0x5D01: None})) | {"a.eml": mail()}
    assert [bring(home, {name: files[name]}).added for name in order] == [1] + [0] * (len(order) - 1)
    assert [each.sender for each in stored(home)] == ["ben@firm.example"]
    intake.erase(home, [stored(home)[0].id], "forgotten")
    assert bring(home, files).added == 0


@pytest.mark.parametrize(
    "other", [{"From": "Eve <eve@evil.example>"}, {"Subject": "Pay"}, {"Authentication_Results": "mx; dmarc=fail"}]
)
def test_a_sender_without_an_address_is_not_given_that_of_another_mail(home, other):
    bring(home, {"a.msg": msg(note({0x5D01: None}))})
    assert bring(home, {"a.eml": mail(**other)}).added == 1
    assert stored(home)[0].sender == ""


def test_another_mail_under_the_same_id_is_kept_too(home):
    bring(home, {"a.pst": pst({"Inbox": [note(), note({BODY: "Pay the new account."})]})})
    assert bring(home, {"a.eml": mail("Forget it.", Date="10 Mar 2027 10:00 +0000")}).added == 1
    assert len(stored(home)) == 3


def test_the_folders_of_a_pst_say_whose_a_mail_is(home):
    folders = {
        "Inbox": [note(), note({ID: "<2@x>", 0x5D01: None}), note({CLASS: "IPM.Contact"}), note({0x0E07: 8})],
        "Lähetetyt": [note({ID: "<3@x>", 0x0C1F: "/O=FIRM/CN=ADA", 0x5D01: None})],
        "Junk Email": [note({ID: "<4@x>"})],
    }
    assert bring(home, {"a.pst": pst(folders, sent="Lähetetyt")}).skipped == 3
    senders = [("ben@firm.example", "received"), ("ben@firm.example", "received"), (ME, "sent")]
    assert [tuple(row) for row in home.db.execute("SELECT sender, folder FROM messages ORDER BY id")] == senders


def test_what_is_no_readable_mail_is_named(home, tmp_path):
    files = {
        "a.msg": msg(note({0x0E07: 8})),
        "b.msg": made.compound_file({"WordDocument": b"text"}),
        "c.msg": msg(note())[:-700],
        "d.pst": pst({"Inbox": [note()]}),
        "e.msg": msg(note()),
    }
    result = import_paths(home, [zipped(tmp_path / "a.zip", files)])
    assert result.added == 1
    for failure, words in zip(result.failed, ["draft", "no Outlook item", "cut short", "Unpack it"], strict=True):
        assert words in failure.reason


def test_a_mail_attached_inside_a_pst_is_named_as_unread(home):
    result = bring(home, {"a.pst": pst({"Inbox": [note(attachments=[{0x3705: 5, 0x3001: "Old offer"}])]})})
    assert [each.attachments for each in stored(home)] == [("Old offer",)]
    (failure,) = result.failed
    assert failure.where.endswith("a.pst/Inbox, item 1") and "as a .msg" in failure.reason


def test_items_that_a_pst_has_lost_are_counted(home, monkeypatch):
    properties = made.PstBlocks.properties

    def overcounted(file, values):
        return properties(file, values | {0x3602: 2} if values.get(0x3602) else values)

    monkeypatch.setattr(made.PstBlocks, "properties", overcounted)
    result = bring(home, {"a.pst": pst({"Inbox": [note()]}), "b.pst": pst({"Inbox": []})})
    assert result.added == 1
    for failure, words in zip(result.failed, ["counts 1 more", "no items"], strict=True):
        assert words in failure.reason


def test_a_pst_names_the_extra_that_it_needs(home, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypff", None)
    assert "[pst]" in bring(home, {"a.pst": b"!BDN"}).failed[0].reason


@pytest.mark.parametrize(
    ("fault", "reason"),
    [("ctypes.string_at(0)", "crashed"), ("any(iter(int, 1))", "seconds"), ("bytearray(2**31)", "MiB of memory")],
)
def test_a_crash_a_loop_or_a_bomb_in_the_converter_costs_one_file(home, monkeypatch, fault, reason):
    faulty = f"""
import ctypes
from steward.evidence.outlook_files import converter
read = converter.read_msg
converter.read_msg = lambda content: {fault} if content.endswith(b"!") else read(content)
converter.MAX_ITEM_SECONDS = 0.5
converter.main()
"""
    monkeypatch.setattr(reader, "_COMMAND", (sys.executable, "-c", faulty))
    result = bring(home, {"a.msg": msg(note()), "b.msg": reader.MSG + b"!", "c.msg": msg(note({ID: "<2@x>"}))})
    assert (result.added, [reason in each.reason for each in result.failed]) == (2, [True])


def test_damaged_files_cost_no_other(tmp_path):
    dice, files = random.Random(1), {"z.msg": msg(note({ID: "<whole@x>"}))}
    for name, whole in both(note()).items():
        for number in range(25):
            content = bytearray(whole)
            for _ in range(8):
                content[-dice.randint(1, 4000)] = dice.randrange(256)
            files[f"{number}{name}"] = bytes(content)
    findings = found(tmp_path, files)
    assert (findings[-1].ref, any(isinstance(each, Failure) for each in findings)) == ("mail:whole@x", True)


def test_an_appointment_becomes_icalendar_text_with_its_exceptions(tmp_path):
    times = struct.pack("<3I", minutes(2027, 3, 24, 14), minutes(2027, 3, 24, 15), minutes(2027, 3, 23, 9))
    narrow = times + struct.pack("<HHH4sI", 0x21, 5, 4, b"????", 2)
    wide = struct.pack("<IIII", 0, 4, 0, 0) + times + struct.pack("<H", 4) + "План".encode("utf-16-le") + bytes(8)
    gone = [minutes(2027, 3, 16), minutes(2027, 3, 23)]
    weekly = pattern(1, 1, [0b100], minutes(2027, 3, 9), minutes(2027, 4, 6), gone, (1, narrow + wide))
    properties = {CLASS: "IPM.Appointment", made.PATTERN: weekly, made.ZONE: BERLIN, made.LOCATION: "Quay, 2"}
    first, second = (each.part.read().decode() for each in found(tmp_path, both(note(properties))))
    assert first == second
    lines = first.replace(";TZID=Outlook -60_-120_10_0_5_3_0_3_0_5_2_0", " local").splitlines()
    assert [line for line in lines if line.startswith(("RRULE", "EXDATE", "RECURRENCE", "DTSTART ", "SUMMARY"))] == [
        "RRULE:FREQ=YEARLY;BYMONTH=10;BYDAY=-1SU",
        "RRULE:FREQ=YEARLY;BYMONTH=3;BYDAY=-1SU",
        *("SUMMARY:Plan", "DTSTART local:20270309T090000"),
        *("RRULE:FREQ=WEEKLY;INTERVAL=1;BYDAY=TU;WKST=MO;UNTIL=20270406T080000Z", "EXDATE local:20270316T090000"),
        *("SUMMARY:План", "RECURRENCE-ID local:20270323T090000", "DTSTART local:20270324T140000"),
    ]
    assert {"LOCATION:Quay\\, 2", 'ORGANIZER;CN="Ito, Ben":mailto:ben@firm.example'} < set(lines)


@pytest.mark.parametrize(
    ("kind", "period", "specific", "days"),
    [
        (0, 2880, [], ["01-29", "01-31", "02-02"]),
        (1, 2, [0b0100010], ["01-29", "02-08", "02-12"]),
        (2, 1, [30], ["01-30", "02-28", "03-30"]),
        (3, 1, [0b0111110, 5], ["01-29", "02-26", "03-31"]),
        (4, 3, [31], ["01-31", "04-30", "07-31"]),
    ],
)
def test_each_pattern_falls_on_outlooks_days(kind, period, specific, days):
    series = recurrence(pattern(kind, period, specific, minutes(2027, 1, 29)), "")
    assert [f"{each:%m-%d}" for each in rrulestr(series.rule, dtstart=series.start)[:3]] == days


def test_a_meeting_request_carries_an_invitation_under_the_organisers_own_uid(tmp_path):
    request = {CLASS: "IPM.Schedule.Meeting.Request", made.SERIES_ID: bytes(40) + b"vCal-Uid\x01\0\0\0abc@x\0"}
    request |= {made.ALL_DAY: 1, made.START: datetime(2027, 3, 9, 23, tzinfo=UTC), made.SEQUENCE: 2}
    (finding,) = found(tmp_path, {"a.msg": msg(note(request))})
    lines = set(finding.parts[0].read().decode().splitlines())
    assert {"METHOD:REQUEST", "UID:abc@x", "SEQUENCE:2", "DTSTART;VALUE=DATE:20270310"} < lines
