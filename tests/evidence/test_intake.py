from dataclasses import replace

import pytest

from steward.evidence import intake
from steward.evidence.mail.fields import Mail, mail_message
from steward.evidence.mail.headers import Headers
from tests.evidence.files import bring, everything, mail, mbox, stored
from tests.world import ME, NOW

FIELDS = [("Message-ID", "<1@x>"), ("From", "BEN@firm.example"), ("Subject", "Plan"), ("To", ME)]
COLLECTED = mail_message(
    Mail(headers=Headers(FIELDS), body="Please send\r\nthe plan<https://x>.", folder="received", arrived=NOW),
    frozenset([ME]),
    origin="outlook",
    collected=True,
)


def test_a_file_makes_a_collected_mail_the_owners_to_keep(home):
    assert intake.add(home, COLLECTED) == "added"
    assert bring(home, {"a.eml": mail()}).duplicate == 1
    assert intake.add(home, COLLECTED) == "duplicate"
    assert [each.collected for each in stored(home)] == [False]


def test_a_connector_does_not_double_an_imported_mail(home):
    bring(home, {"a.mbox": mbox(mail(From="eve@x"), mail())})
    assert intake.add(home, COLLECTED) == "duplicate"
    assert intake.ref_of(home, COLLECTED) == stored(home)[1].ref


@pytest.mark.parametrize("message_id", ["<1@x>", None])
def test_different_mails_under_a_taken_or_missing_id_are_all_kept_once(home, message_id):
    mails = [mail(body, Message_ID=message_id) for body in ("Pay 1.00", "Pay 100")]
    mails.append(mail("Pay 100", Message_ID=message_id, From="eve@x"))
    assert bring(home, {"a.mbox": mbox(*mails)}).added == 3
    assert bring(home, {f"{number}.eml": each for number, each in enumerate(mails[::-1])}).duplicate == 3
    assert all("#" in each.ref for each in stored(home)[1:])


def test_squatting_on_a_hashed_ref_displaces_nothing(home):
    second = replace(COLLECTED, text="Another")
    intake.add(home, COLLECTED)
    home.db.execute("BEGIN")
    intake.add(home, second)
    ref = intake.ref_of(home, second)
    home.db.execute("ROLLBACK")
    intake.add(home, replace(COLLECTED, ref=ref, sender="eve@x"))
    assert [intake.add(home, second), intake.add(home, second)] == ["added", "duplicate"]


@pytest.mark.parametrize("state", ["deleted", "forgotten"])
def test_an_erased_mail_leaves_no_words_and_never_comes_back(home, state):
    bring(home, {"a.eml": mail()})
    assert intake.erase(home, [stored(home)[0].id], state) == 1
    assert (bring(home, {"a.mbox": mbox(mail())}).added, intake.add(home, COLLECTED)) == (0, "duplicate")
    assert intake.erase(home, [stored(home)[0].id], "cleared") == 0
    rows = [tuple(row) for table in ("messages", "parties") for row in home.db.execute(f"SELECT * FROM {table}")]
    assert [word for word in ("ben@", "ito", "plan", "a.eml") if word in str(rows).lower()] == []


@pytest.mark.parametrize("erased", [0, 1])
def test_an_erased_mail_is_not_taken_for_another_under_its_id_and_stays_out(home, erased):
    twins = [COLLECTED, replace(COLLECTED, text="Another")]
    for each in twins:
        intake.add(home, each)
    intake.erase(home, [stored(home)[erased].id], "forgotten")
    before = stored(home)
    assert [intake.add(home, replace(each, regrown=True)) for each in twins] == ["duplicate"] * 2
    assert stored(home) == before


@pytest.mark.parametrize(("state", "revived"), [("deleted", True), ("forgotten", False), ("cleared", False)])
def test_only_a_deleted_mail_is_revived_and_it_is_judged_again(home, state, revived):
    intake.add(home, COLLECTED)
    before = stored(home)
    home.db.execute("INSERT INTO progress (job, message, state) VALUES ('triage', ?, 'done')", (before[0].id,))
    intake.erase(home, [before[0].id], state)
    assert intake.revive(home, COLLECTED) is revived
    assert (stored(home) == before) is revived
    assert not (revived and home.db.execute("SELECT * FROM progress").fetchall())


def test_only_a_file_brings_back_a_cleared_mail(home):
    intake.add(home, COLLECTED)
    intake.erase(home, [stored(home)[0].id], "cleared")
    intake.add(home, COLLECTED)
    assert [(each.state, each.subject, each.text) for each in stored(home)] == [("cleared", "Plan", "")]
    bring(home, {"a.eml": mail()})
    assert [(each.state, each.text) for each in stored(home)] == [("present", "Please send the plan.")]


def test_incoming_recipients_are_never_stored(home):
    bring(home, {"a.eml": mail(Cc="bystander@x")})
    assert "bystander" not in everything(home)


def test_an_automatic_reply_makes_nobody_known(home):
    bring(home, {"Sent": mbox(mail(From=ME, To="eve@x", Auto_Submitted="auto-replied"))})
    assert home.db.execute("SELECT sum(written_to) FROM parties").fetchone()[0] == 0
