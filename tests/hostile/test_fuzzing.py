"""Damage done to good input, a little at a time. Each parser's own tests fuzz it too, and the script runs those."""

import copy
import json
import re
from contextlib import contextmanager
from urllib.parse import unquote

import httpx
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from steward.memory import catalogue, claims
from steward.memory.readback import read_back
from steward_broker.decision import decide
from steward_protocol.triage import TriageBatch
from tests.broker.test_decision import GRAPH, HOST
from tests.evidence.files import bring, export, mail, mbox, post, stored
from tests.judging import follow_up, proposal, raised, triage_leases
from tests.memory.office import WHARF, builtin_judge, judged_by, open_office, say, text_of
from tests.world import store

shared_home = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
ODD_VALUES = [None, True, -1, 10**30, 1e999, "", " ", "\0", "\ud800", "x" * 1001, "0001-01-01", "9" * 10, [], [[]], {}]


@contextmanager
def undone(home):
    """Each example starts from the same store."""
    home.db.execute("BEGIN")
    try:
        yield
    finally:
        home.db.execute("ROLLBACK")


def spliced(data, good, pieces):
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.sampled_from(range(len(good) + 1)))
        good = good[:start] + data.draw(st.sampled_from(pieces)) + good[start + data.draw(st.integers(0, 6)) :]
    return good


def places_in(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places_in(value[key])


def with_values_swapped(data, good, more=()):
    damaged = copy.deepcopy(good)
    for _ in range(data.draw(st.integers(1, 2))):
        places = list(places_in(damaged))
        holder, key = places[data.draw(st.sampled_from(range(len(places))))]
        holder[key] = copy.deepcopy(data.draw(st.sampled_from([*more, *ODD_VALUES])))
    return damaged


MULTIPART = mail(
    "--b\nContent-Type: text/html; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n"
    "<p>Caf=C3=A9 &amp; more</p><blockquote>Old</blockquote>\n"
    "--b\nContent-Type: message/rfc822\n\nSubject: x\n\nIn\n--b--",
    "damaged",
    Content_Type='multipart/mixed; boundary="b"',
    Subject="=?utf-8?b?UGxhbg==?=",
    References="<a@x> <b@x>",
)
MAIL_PIECES = [b"", *(bytes([each]) for each in b'\n\r\0\xff"(<>;:=,\\@9'), b"\n\n", b"\nFrom ", b"=?utf-7?q?+2AA-?="]


@shared_home
@given(st.data())
def test_a_damaged_mail_is_accounted_for_and_costs_its_neighbours_nothing(home, data):
    with undone(home):
        damaged = spliced(data, MULTIPART, MAIL_PIECES)
        result = bring(home, {"a.mbox": mbox(mail("Before", "1"), damaged, mail("After", "2"))})
        texts = {each.ref: each.text for each in stored(home)}
    assert (texts["mail:1@x"].split()[0], texts["mail:2@x"]) == ("Before", "After")
    # With no header left after its separator, it is more of the first mail's text.
    assert result.added + len(result.failed) >= 3 or "--b" in texts["mail:1@x"]


@shared_home
@given(st.data())
def test_a_damaged_slack_export_still_gives_its_sound_messages(home, data):
    blocks = [{"type": "rich_text", "elements": [{"type": "link", "url": "u", "text": "t"}]}]
    rich = post("<@U0ADA> <#C1>", 2, thread_ts="1.1", edited={"ts": "2.2"}, blocks=blocks, files=[{"name": "a"}])
    files = export(rich)
    files = {name: json.dumps(content).encode() for name, content in with_values_swapped(data, files).items()}
    with undone(home):
        result = bring(home, files | {"D01/2027-03-10.json": [post("Sound", 9)]})
        texts = [each.text for each in stored(home)]
    assert "Sound" in texts or any("dms.json" in each.where for each in result.failed)


@shared_home
@given(st.data())
def test_an_envelope_is_applied_within_the_rules_or_changes_nothing(home, data):
    with undone(home):
        asked = store(home, "Please send the plan.", ref="mail:asked", conversation="one", hours_ago=3)
        later = store(home, "Never mind the plan.", ref="mail:later", conversation="one", hours_ago=2)
        store(home, "It is sent.", ref="mail:stranger", conversation="one", sender="sam@elsewhere.example")
        store(home, "Please send the plan.", ref="mail:other", hours_ago=9)
        lease = (leases := triage_leases(home)).lease()
        item = raised(asked, due="2027-03-12", priority=None, counterparty=None)
        good = proposal(TriageBatch.model_validate(lease.batch), {asked.ref: item}, [follow_up("close", asked, later)])
        others = [
            "mail:stranger",
            "mail:other",
            "promise",
            "chase",
            1,
            {"ref": "mail:stranger", "quote": "It is sent."},
        ]
        body = json.dumps(with_values_swapped(data, {"version": 1, "proposal": good}, others)).encode()
        refusal = leases.answer(lease.id, body)
        items = home.db.execute("SELECT message, kind, quote, priority, closed_by FROM obligations").fetchall()
        (done,) = home.db.execute("SELECT count(*) FROM progress WHERE state = 'done'").fetchone()
    assert (done, items) == (0, []) or (done, refusal) == (3, None)
    for message, kind, quote, priority, closed_by in items:
        assert (message, kind, priority) == (asked.id, "ask", None)
        assert quote and quote in asked.text and closed_by in (None, later.id)


def test_a_mangled_line_of_a_page_changes_no_other_lines_claim(home, monkeypatch):
    open_office(home)
    judged_by(monkeypatch, builtin_judge)
    for text in ("The roof survey is scheduled for 2 April.", "The fit-out budget is $48,000.", "We decided on slate."):
        say(home, text)
    written, page, standing = text_of(home), catalogue.find(home, WHARF), claims.current(home, WHARF)
    pieces = [
        "",
        "\n",
        "\n\n",
        "\n- ",
        "\n# ",
        "\n---\n",
        "\n## Notes\n",
        "~~",
        "`",
        "[",
        "](",
        "^",
        "\0",
        "\\",
        "<!--",
    ]
    assert len(standing) >= 2

    @given(st.data())
    def mangle(data):
        line = data.draw(st.sampled_from([each for each in written.split("\n") if each]))
        with undone(home):
            read_back(home, page, written.replace(line, spliced(data, line, pieces), 1))
            left = {each.id for each in claims.current(home)}
        assert {each.id for each in standing if f"^c{each.id}" not in line} <= left

    mangle()
    for comment in ("# checked in March", "not: [yaml\n# checked in March"):
        with undone(home):
            read_back(home, page, written.replace("type:", f"{comment}\ntype:", 1))
            after = catalogue.by_id(home, page.id)
        assert after.title == "Elm Wharf" and "checked in March" in after.properties + after.notes


READS = ["/v1.0/me/messages/A1?$select=id", "/v1.0/me/mailFolders('A1')/messages/delta?$skiptoken=a"]
URL_PIECES = [
    "",
    *"/.?&=;#@\\:'( \t",
    "/..",
    "/../",
    "%2f",
    "%2e",
    "%25",
    "%00",
    "%0a",
    "$value",
    "/send",
    "&$expand=a",
]
PERMITTED = re.compile(
    r"/v1\.0/me/(messages/ID|mailfolders/ID(/childfolders|/messages/delta)?)".replace("ID", r"[\w=+.@-]+")
)


@given(st.data())
def test_whatever_the_policy_allows_is_sent_as_a_permitted_read(data):
    url = spliced(data, HOST + data.draw(st.sampled_from(READS)), URL_PIECES)
    if rule := decide(GRAPH, "GET", url).rule:
        sent = httpx.URL(url)
        assert (sent.scheme, sent.host, sent.port, sent.userinfo) == ("https", "graph.example", None, b"")
        assert PERMITTED.fullmatch(re.sub(r"\('(.*?)'\)", r"/\1", unquote(sent.path)).lower())
        assert {name.lower() for name in sent.params} <= set(rule.query)
