import gzip
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from steward.evidence.importing import import_paths
from steward.evidence.mail.mbox import entries
from steward.evidence.owner.identity import declare_owner
from tests.evidence.files import SEPARATOR, bring, mail, mbox, stored, zipped
from tests.world import ME, MY_NAME

TWO = mail("First", "1"), mail("Second", "2")


@pytest.mark.parametrize(
    "content",
    [
        mbox(*TWO),
        mbox(*TWO).replace(b"\n", b"\r\n"),
        mbox(*TWO).replace(b"\n\nFrom ben@", b"\nFrom ben@"),
        mbox(*TWO, separator=b"From - Tue Mar 09 10:00:00 2027\n"),
        mbox(*TWO, separator=b"From 179@xxx Tue Mar 09 10:00:00 +0000 2027\n"),
        mbox(*TWO, separator="From Jürgen Ö mar. 9 févr. 10:00 2027\n".encode("latin-1")),
        mbox(*TWO, separator=b"From \n"),
        b"\xef\xbb\xbf" + mbox(*TWO),
        mbox(*TWO).replace(b"\n", b"\r"),
        gzip.compress(mbox(*TWO)),
    ],
)
def test_an_mbox_is_known_by_its_content(home, content):
    assert bring(home, {"export.bin": content}).failed == []
    assert [each.text for each in stored(home)] == ["First", "Second"]


def test_a_zipped_takeout_imports(home, tmp_path):
    files = {"Takeout/Mail/All mail Including Spam and Trash.mbox": mbox(*TWO), "Takeout/index.html": b"<html>"}
    result = import_paths(home, [zipped(tmp_path / "takeout", files)])
    assert (result.added, result.failed) == (2, [])


@pytest.mark.parametrize(
    "body",
    [
        "Hi\n\nFrom now on, ask me.\nNote: thanks",
        "Hi\n\nFrom 9:00 to 10:00 on 3 May 2027\nAgenda: budget",
        "Hi\n\nFrom the archive:\nFrom: Cy\nTopic: old",
        "Hi\nFrom cy Tue Mar  9 10:00:00 2027\nis what the log said.",
    ],
)
def test_an_unescaped_from_line_stays_in_its_body(home, body):
    bring(home, {"a.mbox": mbox(mail(body), TWO[1])})
    assert [each.text for each in stored(home)] == [body, "Second"]


_LINES = st.sampled_from([b"", b"From me", b">From me", SEPARATOR.strip(), b"Subject: x", b"x" * 3000, b"\xff"])


@given(st.lists(st.lists(_LINES, max_size=8), max_size=5), st.integers(1, 6000), st.sampled_from([b"\n", b"\r\n"]))
def test_mboxrd_round_trips_whatever_the_block_size(bodies, size, line_end):
    mails = [mail(b"\n".join(lines)) for lines in bodies]
    content = mbox(*(re.sub(rb"(?m)^(>*From )", rb">\1", each) for each in mails)).replace(b"\n", line_end)
    found = list(entries(content[start : start + size] for start in range(0, len(content), size)))
    assert [each.raw.rstrip() for each in found] == [each.rstrip() for each in mails]
    assert all(content.split(line_end)[each.line - 1] == SEPARATOR.strip() for each in found)


def test_a_nested_maildir_is_walked_without_its_spam_trash_and_drafts(home):
    kept = ["cur/1:2,S", "new/2", ".Work.2027/cur/3", "Archive/Old/cur/4"]
    skipped = [".Junk/cur/5", ".Trash.Old/cur/6", ".Drafts/new/7", "cur/8:2,ST", "cur/9:2,D"]
    files = {name: mail(name, str(number)) for number, name in enumerate([*kept, *skipped, "tmp/10"])}
    result = bring(home, files | {"dovecot.index": b"\0\1", "dovecot-uidlist": b"3 V1 N2\n"})
    assert ({each.text for each in stored(home)}, result.skipped, result.failed) == (set(kept), 5, [])


@pytest.mark.parametrize(
    "headers",
    [
        {"X_Gmail_Labels": "Opened,\n Spam"},
        {"X_Gmail_Labels": "=?UTF-8?Q?Entw=C3=BCrfe?="},
        {"X_Mozilla_Status": "0009"},
        {"X_Unsent": "1"},
    ],
)
def test_labels_and_flags_skip_a_mail(home, headers):
    result = bring(home, {"a.mbox": mbox(mail(**headers))})
    assert (result.added, result.skipped) == (0, 1)


@pytest.mark.parametrize(
    ("name", "headers", "own"),
    [
        ("all.mbox", {"From": ME}, True),
        ("Sent Items/mbox", {"From": "alias@firm.example"}, True),
        ("Inbox.sbd/Projects", {"From": ME}, True),
        ("Inbox.mbox", {"X_GM_THRID": "1", "X_Gmail_Labels": "Inbox,Sent", "From": ME}, True),
        ("Inbox", {"From": ME}, False),
        ("Inbox", {"X_Gmail_Labels": "Sent", "From": ME}, False),
        ("all.mbox", {"X_GM_THRID": "1", "X_Gmail_Labels": "Inbox", "From": ME}, False),
        ("all.mbox", {"X_GM_THRID": "1", "X_Gmail_Labels": "Archived,Opened", "From": ME}, False),
        ("all.mbox", {"X_GM_THRID": "1", "X_Gmail_Labels": "Archived,Sent", "From": ME}, True),
        ("all.mbox", {"X_GM_THRID": "1", "X_Gmail_Labels": "Wysłane", "From": ME}, True),
        ("all.mbox", {"Received": "by mx", "X_Gmail_Labels": "Sent"}, False),
        ("all.mbox", {"From": ME, "Authentication_Results": "mx; dmarc=fail"}, False),
    ],
)
def test_mail_is_the_owners_by_where_it_lay(home, name, headers, own):
    bring(home, {name: mbox(mail(**headers, To="cy@x"))})
    assert stored(home)[0].own is own
    assert [row[0] for row in home.db.execute("SELECT id FROM parties WHERE written_to")] == ["cy@x"] * own


def test_the_top_of_a_maildir_with_a_sent_folder_is_its_inbox(home):
    result = bring(home, {"cur/1": mail(key="forged", From=ME), ".Sent/cur/2": mail(key="real", From=ME)})
    assert {each.ref: each.own for each in stored(home)} == {"mail:forged@x": False, "mail:real@x": True}
    assert "not counted as yours" in result.hints[0]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("names", "own"), [(["Inbox", "Sent"], True), (["all", "Inbox"], False)])
def test_the_better_evidence_of_ownership_wins_in_either_order(home, names, own, order):
    for name in names[::order]:
        bring(home, {name: mbox(mail(From=ME, To="cy@x"))})
    assert [(each.own, each.dmarc_failed) for each in stored(home)] == [(own, not own)]
    assert home.db.execute("SELECT sum(written_to) FROM parties").fetchone()[0] == own


def test_importing_again_applies_a_new_identity(home):
    files = {"a.mbox": mbox(mail(From="ada@home.example", To="cy@x"), mail(key="2", To="ada@home.example"))}
    bring(home, files)
    declare_owner(home, MY_NAME, ["ada@home.example"])
    assert bring(home, files).duplicate == 2
    sent, received = stored(home)
    assert (sent.own, sent.addressees[0].id, received.addressing) == (True, "cy@x", "direct")
