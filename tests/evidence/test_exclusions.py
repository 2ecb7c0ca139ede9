import json

import pytest

from steward.evidence.exclusions import rules_path
from tests.evidence.files import bring, everything, export, mail, mbox, post, stored, write
from tests.world import ME


@pytest.mark.parametrize(
    ("rule", "sender", "excluded"),
    [
        ("sender Pat@Clinic.example", "Pat <PAT+x@clinic.example>", True),
        ("sender pat@clinic.example", "sam@clinic.example", False),
        ("domain clinic.example", "pat@lab.clinic.example", True),
        ("Domain: @clinic.example  # private", "pat@clinic.example.", True),
        ("domain bücher.example", "pat@xn--bcher-kva.example", True),
        ("domain clinic.example", "pat@myclinic.example", False),
    ],
)
def test_an_excluded_mail_never_reaches_the_store(home, rule, sender, excluded):
    rules_path(home).write_text(f"# mine\r\n\r\n{rule}\r\n", encoding="utf-16")
    assert bring(home, {"a.eml": mail("The biopsy", From=sender)}).excluded == excluded
    assert ("biopsy" in everything(home)) is not excluded


@pytest.mark.parametrize("rule", ["channel #General", "channel C1", "sender U0BEN", "sender ben@firm.example"])
def test_slack_is_excluded_by_channel_member_or_profile_address(home, rule):
    rules_path(home).write_text(rule)
    assert bring(home, export(post("The biopsy"))).excluded == 1
    assert "biopsy" not in everything(home)
    assert ("ben ito" in everything(home)) is rule.startswith("channel")


def test_a_reply_does_not_smuggle_in_an_excluded_senders_words(home):
    rules_path(home).write_text("domain clinic.example")
    bring(home, {"a.mbox": mbox(mail("Thanks.\n> The biopsy", From=ME, To="pat@clinic.example"))})
    assert [(each.text, each.rest) for each in stored(home)] == [("Thanks.", "")]


@pytest.mark.parametrize(
    "rule", ["pat@x.example", "sendr pat@x", "sender pat", "domain a b", "domain", "sender *@x", "#hr"]
)
def test_a_malformed_rule_stops_the_import(home, steward, tmp_path, rule):
    rules_path(home).write_text(f"domain fine.example\n{rule}\n")
    result = steward("import", write(tmp_path / "given", {"a.eml": mail()}), code=2)
    assert "exclusions.txt, line 2" in result.stderr
    assert stored(home) == []


def test_commands_keep_the_owners_comments(home, steward):
    rules_path(home).write_text("# mine\nchannel hr")
    for _ in range(2):
        steward("exclude", "add", "domain", "@Clinic.example")
    steward("exclude", "remove", "channel", "#hr")
    steward("exclude", "remove", "channel", "hr", code=2)
    assert rules_path(home).read_text() == "# mine\ndomain clinic.example\n"
    assert json.loads(steward("exclude", "--json").stdout) == [{"kind": "domain", "value": "clinic.example"}]
