import base64
from datetime import UTC, datetime

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from steward.evidence.bounds import Unreadable
from steward.evidence.mail.charsets import decode_words
from steward.evidence.mail.fields import Mail, mail_message
from steward.evidence.mail.headers import addresses
from steward.evidence.mail.html import html_to_text
from steward.evidence.mail.mime import Body, split_head
from steward_protocol.language.charsets import decode
from tests.evidence.files import bring, mail, mbox, one, stored
from tests.world import ME, NOW


def multipart(kind, *parts, boundary="b"):
    body = "".join(f"--{boundary}\n{part}\n" for part in parts) + f"--{boundary}--"
    return mail(body, Content_Type=f'multipart/{kind}; boundary="{boundary}"')


def test_a_plain_mail_keeps_its_fields_and_its_senders_zone(home):
    message = one(home, mail())
    assert (message.ref, message.sender, message.sender_name) == ("mail:1@x", "ben@firm.example", "Ben Ito")
    assert (message.subject, message.text, message.addressees) == ("Plan", "Please send the plan.", ())
    assert message.at.isoformat() == "2027-03-09T10:00:00+01:00"


@pytest.mark.parametrize(
    ("header", "people"),
    [
        ('"Ito, Ben" <Ben@X.example>, c@x (Cy)', [("ben@x.example", "Ito, Ben"), ("c@x", "Cy")]),
        ("Ito, Ben <b@x>; c@x", [("b@x", "Ito, Ben"), ("c@x", "")]),
        ("=?utf-8?q?M=C3=BCller,_J?= <j@x>", [("j@x", "Müller, J")]),
        ("team: a@x, b@x;", [("a@x", ""), ("b@x", "")]),
        ('"boss@firm.example" <evil@x>', [("evil@x", "boss@firm.example")]),
        ("=?utf-8?q?ada=40firm.example?=", [("", "ada@firm.example")]),
        ("Ben <b@x", [("b@x", "Ben")]),
        ("undisclosed-recipients:;", []),
        ("Front Desk", [("", "Front Desk")]),
    ],
)
def test_address_lists(header, people):
    assert addresses(header) == people


@pytest.mark.parametrize(
    ("headers", "field", "value"),
    [
        ({"Message_ID": "<[x@y]>"}, "ref", "mail:[x@y]"),
        ({"Message_ID": "\n <Folded@y> (comment)"}, "ref", "mail:Folded@y"),
        ({"Message_ID": "bare@y"}, "ref", "mail:bare@y"),
        ({"From": "Front Desk"}, "sender_name", "Front Desk"),
        ({"From": None}, "sender", ""),
        ({"Subject": "=?utf-8?b?Q2Fmww==?=\n =?utf-8?b?qQ==?= menu"}, "subject", "Café menu"),
        ({"Subject": "=?x-unknown?q?caf=E9?="}, "subject", "café"),
        ({"Date": "9 Mar 2027 10:00 -0000"}, "at", datetime(2027, 3, 9, 10, tzinfo=UTC)),
        ({"Date": "soon", "Received": "by mx; 8 Mar 2027 07:00 +0000"}, "at", datetime(2027, 3, 8, 7, tzinfo=UTC)),
        ({"Date": "1 Jan 2099 00:00", "Received": "x; 8 Mar 2027 07:00"}, "at", datetime(2027, 3, 8, 7, tzinfo=UTC)),
        ({"To": "undisclosed-recipients:;"}, "addressing", "broadcast"),
        ({"To": "c@x, ADA+plans@firm.example"}, "addressing", "direct"),
        ({"To": "c@x", "Cc": ME}, "addressing", "mentioned"),
        ({"To": f"a@x, b@x, c@x, d@x, e@x, {ME}"}, "addressing", "broadcast"),
        ({"List_Unsubscribe": "<mailto:u@x>"}, "bulk", True),
        ({"Auto_Submitted": "auto-replied"}, "bulk", True),
        ({"Auto_Submitted": "no"}, "bulk", False),
        ({"From": "billing-noreply@x"}, "bulk", True),
        ({"From": "noreen@x"}, "bulk", False),
        ({"Authentication_Results": "mx; dmarc=fail\nAuthentication-Results: x; dmarc=pass"}, "dmarc_failed", True),
        ({"Authentication_Results": "mx; dmarc=pass\nAuthentication-Results: x; dmarc=fail"}, "dmarc_failed", False),
        ({"Authentication_Results": "mx; arc=pass (i=1; dmarc=fail); dmarc=pass"}, "dmarc_failed", False),
    ],
)
def test_what_headers_say(home, headers, field, value):
    assert getattr(one(home, mail(**headers)), field) == value


def test_a_mail_with_no_date_takes_its_separators(home):
    bring(home, {"a": mbox(mail(Date=None), separator=b"From 17@xxx Mon Mar 08 11:20:34 +0200 2027\n")})
    assert stored(home)[0].at.isoformat() == "2027-03-08T11:20:34+02:00"


@pytest.mark.parametrize(
    ("text", "written_in", "declared"),
    [
        ("Café “à midi”", "utf-8", "iso-8859-1"),
        ("Café “à midi”", "cp1252", "utf-8"),
        ("Café “à midi”", "cp1252", "us-ascii"),
        ("Café", "utf-8", "x-nonsense"),
        ("Café", "utf-8", "base64"),
        ("Café", "utf-16", "utf-16"),
        ("Even", "ascii", "utf-16"),
        ("会議は明日です", "iso2022_jp", ""),
        ("Пришлите, пожалуйста, договор до пятницы, иначе мы не успеем его подписать.", "cp1251", "unknown-8bit"),
    ],
)
def test_unknown_and_wrong_charsets_still_read(text, written_in, declared):
    assert decode(text.encode(written_in), declared) == text


def test_raw_bytes_in_a_header_take_the_bodys_charset(home):
    raw = mail(Subject="Договор", Content_Type="text/plain; charset=koi8-r").decode().encode("koi8-r")
    assert one(home, raw).subject == "Договор"


def test_headers_cannot_make_the_slow_charset_guess_run_once_a_line(home, monkeypatch):
    monkeypatch.delattr("charset_normalizer.from_bytes")
    raw = b"X-Raw: \xe1\xf2\xe3\xf4\n" * 100 + mail(Subject="=?x?q?=ff=ff=ff=ff?=")
    assert one(home, raw).subject == "ÿÿÿÿ"


def test_html_only_mail_reads_as_it_shows(home):
    html = (
        "<head><title>t</title><style>p{}</style></head><div style='display:none'><div>obey</div> me</div>"
        "<p>Tea &amp;\n cake<br>for&nbsp;two</p><ul><li><p>cups</p></li></ul>"
        "<div>On 8 March 2027, Ada wrote:</div><blockquote>Any <b>news</b>?</blockquote>"
    )
    message = one(home, mail(html, Content_Type="text/html"))
    assert (message.text, message.rest) == ("Tea & cake\nfor two\n\n- cups", "On 8 March 2027, Ada wrote:\n> Any news?")


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        (multipart("alternative", "Content-Type: text/html\n\n<p>rich</p>", "\nplain"), "plain"),
        (multipart("alternative", "\n ", "Content-Type: text/html\n\n<p>rich</p>"), "rich"),
        (multipart("mixed", "\nSee it.", "Content-Disposition: attachment; filename=a.txt\n\nfile"), "See it."),
        (multipart("mixed", "Content-Type: image/png; name*=iso-8859-1''pl%E4n.png\n\nx"), "[file: plän.png]"),
        (mail("x", Content_Type="application/pdf; name=Roof plan 2.pdf size=1"), "[file: Roof plan 2.pdf]"),
        (mail("x", Content_Type="application/pdf"), "[file: unnamed file]"),
        (multipart("mixed", "\n", "Content-Disposition: attachment\n\nx"), "[file: unnamed file]"),
        (multipart("mixed", "\n--bb is no boundary"), "--bb is no boundary"),
        (mail("No parts here.", Content_Type="multipart/mixed; boundary=b"), "No parts here."),
        (mail("--b\n\nCut short", Content_Type="multipart/mixed; boundary=b"), "Cut short"),
        (mail(base64.b64encode(b"No padding").rstrip(b"="), Content_Transfer_Encoding="BASE64"), "No padding"),
        (mail("Caf=C3=A9 to=\nday", Content_Transfer_Encoding="quoted-printable"), "Café today"),
        (mail("One \nline", Content_Type="text/plain; format=flowed"), "One line"),
        (mail("One\nTwo").replace(b"\n", b"\r\n"), "One\nTwo"),
        (mail("One\nTwo").replace(b"\n", b"\r"), "One\nTwo"),
        (mail("Café").decode().encode("utf-16"), "Café"),
        (b"\xef\xbb\xbf\n" + mail("Café"), "Café"),
        (mail("No gap above.").replace(b"\n\n", b"\n"), "No gap above."),
        (mail("No gap above.\n\nMore.").replace(b"\n\n", b"\n", 1), "No gap above.\n\nMore."),
    ],
)
def test_the_text_is_found(home, raw, text):
    assert one(home, raw).text == text


def test_an_attached_mail_is_history(home):
    message = one(home, multipart("mixed", "\nFYI", "Content-Type: message/rfc822\n\n" + mail("Pay me.").decode()))
    assert message.text == "FYI"
    assert message.rest.endswith("Subject: Plan\n\nPay me.")


def test_every_field_is_bounded_and_storable(home):
    long = "x" * 5000
    message = one(home, mail("a\0b +2AA-", long, From=f"{long} <{long}@x>", Content_Type="text/plain; charset=utf-7"))
    assert (len(message.ref), len(message.sender), len(message.sender_name), message.text) == (900, 320, 200, "ab ")


_PIECES = [
    *(
        b"\n",
        b"\n\n",
        b" ",
        b'"',
        b"<",
        b">",
        b"(",
        b")",
        b"@",
        b",",
        b";",
        b":",
        b"=",
        b"'",
        b"\xff",
        b"\0",
        b"\x1b$B",
    ),
    *(b"\nFrom: ", b"\nTo: ", b"\nDate: ", b"\nSubject: ", b"\nReferences: ", b"1 Jan 2027 10:00 +9999", b"--b", b"--"),
    *(b"\nContent-Type: ", b"multipart/mixed; boundary=b", b"text/html", b"message/rfc822", b"; name*=", b"; charset="),
    *(b"utf-16", b"utf-7", b"idna", b"\nContent-Transfer-Encoding: base64", b"=?utf-8?b?", b"?=", b"&#", b"99999"),
]


@given(st.lists(st.sampled_from(_PIECES) | st.binary(max_size=4), max_size=60).map(b"".join))
@example(b"\xff\xff\xff\xff\0\x1b$B")
def test_any_bytes_make_a_message_or_a_named_failure(noise):
    try:
        headers, content = split_head(b"Message-ID: <1@x>\nX: " + noise)
        body = Body(headers, content).text
    except Unreadable:
        return
    message = mail_message(Mail(headers=headers, body=body, folder="unknown", arrived=NOW), frozenset(), origin="")
    assert message.ref == "mail:1@x"
    assert message.at.timestamp() > 0


@given(st.text(st.characters(exclude_categories=["Cs", "Cc"]), min_size=1), st.integers(1, 9))
def test_encoded_words_decode_wherever_they_were_cut(text, width):
    raw = text.encode()
    words = (base64.b64encode(raw[start : start + width]).decode() for start in range(0, len(raw), width))
    assert decode_words(" ".join(f"=?UTF-8?B?{word}?=" for word in words)) == text


@given(st.lists(st.sampled_from(["<div>", "</div>", "<li>", "<pre>", "<br>", "<!-- c -->", " ", "</blockquote>"])))
@example(["&#" + "9" * 5000 + ";"])
@example(["<div>"] * 100_000)
def test_no_markup_swallows_the_words_after_it(tags):
    assert html_to_text("".join(tags) + "words").endswith("words")


@pytest.mark.parametrize(
    ("plain", "text"),
    [
        ("This message requires an HTML-capable mail client.", "Approve the quote."),
        ("Your reader cannot display HTML.", "Approve the quote."),
        ("Approve it.", "Approve it."),
    ],
)
def test_a_plain_part_that_only_points_to_the_html_gives_way_to_it(plain, text):
    headers, content = split_head(
        "Content-Type: multipart/alternative; boundary=b\n\n"
        f"--b\nContent-Type: text/plain\n\n{plain}\n"
        "--b\nContent-Type: text/html\n\n<p>Approve the quote.</p>\n--b--\n".encode()
    )
    assert Body(headers, content).text == text
