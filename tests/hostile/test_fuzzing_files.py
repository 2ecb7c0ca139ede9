"""The readers of calendars, HTML, wrapped mail and files, on generated input and on damage done to good input."""

import base64
import re
from contextlib import closing
from datetime import UTC, datetime
from xml.sax.saxutils import escape

import pytest
from asn1crypto.cms import ContentInfo
from hypothesis import given
from hypothesis import strategies as st

from steward.evidence.calendar.parts import mail_events
from steward.evidence.discovery import Discovery
from steward.evidence.mail import emlx as emlx_reader
from steward.evidence.mail.html import html_to_text
from steward.evidence.owner.identity import Owner
from steward.evidence.parts import CALENDAR, Part
from steward.ledger.invitations import follow_invitations
from steward.operations.agenda import agenda
from steward_agent.extract.reading import read
from steward_protocol.extract import File
from tests.attached import package, paragraph, winmail, word
from tests.calendars import calendar, event
from tests.evidence import outlook_files as outlook
from tests.evidence.files import bring, mail, stored, write
from tests.evidence.test_outlook_files import BERLIN, both, note, pattern
from tests.evidence.test_wrapped_mail import INNER, SMIME, emlx
from tests.hostile.test_fuzzing import MAIL_PIECES, shared_home, spliced, undone
from tests.world import ME, MY_NAME

BYTES = [b"", b"\0", b"\x80", b"\xff", b"\xff" * 4, bytes(4), b"\x30\x80", b"\x7f\xff\xff\xff", b"\1\0\0\0"]
SOUND = event(uid="sound", title="Sound")
ZONE = [
    *("BEGIN:VTIMEZONE", "TZID:Ours", "BEGIN:STANDARD", "DTSTART:19701025T030000", "TZOFFSETFROM:+0200"),
    *("TZOFFSETTO:+0100", "RRULE:FREQ=YEARLY;BYMONTH=10;BYDAY=-1SU", "END:STANDARD", "END:VTIMEZONE"),
]
SERIES = [
    *event("RRULE:FREQ=WEEKLY;COUNT=9;BYDAY=TH", "EXDATE:20270318T130000Z", start="TZID=Ours:20270311T140000"),
    *event("RECURRENCE-ID;RANGE=THISANDFUTURE:20270325T130000Z", "DURATION:PT1H", start="20270326T090000Z"),
]
CALENDAR_PIECES = [
    "",
    *'\n;:,="\\-09TZ\0²',
    "\r\n ",
    "9999",
    "0001",
    "9" * 30,
    "\nEND:VEVENT\n",
    ";VALUE=DATE",
    "P9999W",
]
MOMENTS = st.sampled_from(
    ["00010101T000000Z", "00010102", "16010101T000000", "20270311T140000Z", "20280229", "99991231T235959Z", "99991230"]
)
RULE_PARTS = st.tuples(
    st.sampled_from(["INTERVAL", "COUNT", "BYMONTH", "BYMONTHDAY", "BYYEARDAY", "BYWEEKNO", "BYSETPOS", "BYDAY"]),
    st.sampled_from(["0", "1", "2", "-1", "30", "53", "-366", "9" * 20, "", "MO", "-53SU", "0TH", "1,2,3"]),
).map("=".join)
RULES = st.tuples(
    st.sampled_from(["DAILY", "WEEKLY", "MONTHLY", "YEARLY"]).map("FREQ={}".format),
    st.lists(RULE_PARTS | MOMENTS.map("UNTIL={}".format), max_size=3).map(";".join),
).map(";".join)


def titles_after(home, text):
    """As a file and as an invitation, beside a sound calendar."""
    invitation = mail(text.encode(), Content_Type="text/calendar; method=REQUEST")
    with undone(home):
        bring(home, {"a.ics": text.encode(), "b.eml": invitation, "z.ics": calendar(SOUND).encode()})
        follow_invitations(home)
        return [each.title for each in agenda(home, "2027-03-01", 40, everything=True)]


@shared_home
@given(st.data())
def test_a_damaged_calendar_costs_the_agenda_nothing(home, data):
    damaged = spliced(data, "\n".join([*ZONE, *SERIES]), CALENDAR_PIECES)
    assert "Sound" in titles_after(home, calendar([damaged], method="REQUEST"))


@shared_home
@given(RULES, MOMENTS, st.sampled_from(["", "TZID=Ours:", "TZID=Pacific/Kiritimati:"]), st.none() | MOMENTS)
def test_any_rule_from_any_day_gives_at_most_one_meeting_a_day(home, rule, start, zone, end):
    odd = event(f"RRULE:{rule}", start=zone + start, end=end)
    titles = titles_after(home, calendar(ZONE, odd, method="REQUEST"))
    assert "Sound" in titles and len(titles) <= 42


@given(st.lists(st.sampled_from([b"word", b"\n", b"<?xml", b"<plist>", b"12\n", b"\xff"])).map(b"".join), st.booleans())
def test_an_emlx_gives_its_mail_whatever_that_says(body, has_list):
    raw = mail(body)
    assert emlx_reader.unwrap(emlx(raw) if has_list else b"%d\n" % len(raw) + raw) == (raw, False)


@shared_home
@given(st.data())
def test_a_damaged_emlx_is_accounted_for(home, data):
    with undone(home):
        result = bring(home, {"1.emlx": spliced(data, emlx(mail()), MAIL_PIECES)})
    assert result.read + len(result.failed) == 1


@shared_home
@given(st.data())
def test_damaged_signed_mail_is_named_or_read_and_is_never_empty(home, data):
    signed = {"version": "v1", "digest_algorithms": [], "signer_infos": []}
    signed["encap_content_info"] = {"content_type": "data", "content": INNER}
    der = spliced(data, ContentInfo({"content_type": "signed_data", "content": signed}).dump(), BYTES)
    with undone(home):
        result = bring(home, {"a.eml": mail(base64.encodebytes(der), **SMIME)})
        texts = [each.text for each in stored(home)]
    assert len(texts) + len(result.failed) == 1 and all(texts)


MARKUP = [
    *("<p>", "</p>", "<div>", "</div>", "<br>", "<pre>", "</pre>", "<b>", "</b>", "<s>", "</s>", "<sup>", "</a>"),
    *("<table>", "<tr>", "<td>", "</td>", "</table>", "<ol start=²>", "<ul>", "<li value=9>", "</ol>", "</ul>"),
    *("<blockquote>", "</blockquote>", "<a href>", "<a href=http://a.example>", "<p style>", "<img alt>", "</html>"),
    *("&#0;", "&#xD800;", "&#99999999999;", "\0", "<![endif]>", "<![ x]>", "<?xml?>", "<style/>"),
]
UNSEEN = ["<!-- unseen -->", "<script>unseen</script>", "<style>unseen</style>"]


@given(st.lists(st.sampled_from([*MARKUP, *UNSEEN]), max_size=20))
def test_html_in_a_mail_or_a_file_gives_each_shown_word_once_and_no_other(tags):
    words = [f"w{number}w" for number in range(len(tags) + 1)]
    html = "<html>" + "".join(f"{word} {tag}" for word, tag in zip(words, [*tags, ""], strict=True))
    for text in (html_to_text(html), *text_of(html.encode()).pages):
        assert sorted(re.findall(r"w\d+w|unseen", text)) == sorted(words)


@pytest.fixture
def converter():
    """One process for every example."""
    with closing(Discovery(Owner(MY_NAME, frozenset([ME])))) as discovery:
        yield discovery


@pytest.mark.parametrize("name", ["a.pst", "0.msg"])
@shared_home
@given(st.data())
def test_a_damaged_outlook_file_is_accounted_for_and_costs_the_next_nothing(converter, tmp_path, name, data):
    content = bytearray(both(note(attachments=[{0x3705: 1, 0x3707: "a.txt", 0x3701: b"File"}]))[name])
    used = [place for place, byte in enumerate(content) if byte not in (0, 255) and place > 8]
    for place in data.draw(st.lists(st.sampled_from(used), min_size=1, max_size=4)):
        piece = data.draw(st.sampled_from(BYTES))
        content[place : place + len(piece)] = piece
    write(tmp_path, {name: bytes(content), "z.msg": outlook.msg(note())})
    assert list(converter.read(tmp_path / name))
    assert [each.text for each in converter.read(tmp_path / "z.msg")] == ["Please send the plan."]


def text_of(content):
    found = read(File(name="file", content=content))
    assert found.model_validate_json(found.model_dump_json()) == found
    return found


@given(st.dictionaries(st.text("abc", min_size=1), st.binary(max_size=40), max_size=4), st.data())
def test_a_winmail_cut_anywhere_gives_no_file_other_bytes_than_its_own(files, data):
    whole = winmail("Body", **files)
    assert {each.name: each.content for each in text_of(whole).files} == files
    cut = text_of(whole[: data.draw(st.integers(6, len(whole)))])
    assert all(each.content in (b"", files.get(each.name)) for each in cut.files)


@given(st.data())
def test_a_damaged_meeting_costs_a_winmail_neither_its_body_nor_its_files(data):
    named = {
        outlook.START: datetime(2027, 3, 9, 8, tzinfo=UTC),
        outlook.PATTERN: pattern(1, 1, [0b100], outlook.minutes(2027, 3, 9), outlook.minutes(2027, 4, 6)),
        outlook.ZONE: BERLIN,
    }
    key = data.draw(st.sampled_from([outlook.PATTERN, outlook.ZONE]))
    named[key] = spliced(data, named[key], BYTES)
    found = text_of(winmail("Body", ("Plan", "IPM.Schedule.Meeting.Request", named), a=b"A"))
    assert (found.pages, [each.content for each in found.files]) == (["Body"], [b"A"])
    events = mail_events([Part("", CALENDAR, 0, found.invitation.encode)])
    assert bool(found.invitation) == bool(events.versions or events.faults)


@given(st.lists(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1), min_size=1, max_size=4))
def test_word_gives_each_paragraph_as_it_was_typed(lines):
    assert text_of(word("".join(paragraph(escape(each)) for each in lines))).pages == ["\n".join(lines)]


XML_PIECES = ["", *'<>/&"=-9', "&#0;", "&#xD800;", "<![CDATA[", "<!DOCTYPE a>", "1e999", "nan", "</t>", "<tc>"]
SHEET = '<worksheet><row><c t="s"><v>0</v></c><c s="0"><v>46456.5</v></c><c t="str"><t>Slide</t></c></row></worksheet>'
PARTS = {"o/a.xml": SHEET, "o/s.xml": "<sst><si><t>Rent</t></si></sst>"}
PARTS["o/y.xml"] = '<s><cellXfs><xf numFmtId="14"/></cellXfs></s>'
MAINS = [
    '<workbook xmlns:r="urn:r"><sheet name="Plan" r:id="a"/></workbook>',
    '<presentation xmlns:r="urn:r"><sldId r:id="a"/></presentation>',
    "<document><tr><tc><p><t>Cell</t><lastRenderedPageBreak/></p></tc></tr></document>",
]


@given(st.sampled_from(MAINS), st.sampled_from([*PARTS, "o/main.xml"]), st.data())
def test_damaged_xml_in_a_sound_zip_gives_text_or_a_reason(main, name, data):
    parts = PARTS | {"o/main.xml": main}
    related = {"a": ("worksheet", "a.xml"), "s": ("sharedStrings", "s.xml"), "y": ("styles", "y.xml")}
    assert any(text_of(package(main, parts, **related)).pages)
    found = text_of(package(main, parts | {name: spliced(data, parts[name], XML_PIECES)}, **related))
    assert bool(found.fault) != bool(found.pages)
