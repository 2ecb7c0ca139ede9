import json

import pytest

from steward.ledger.listing import get_item
from steward.ledger.preferences.file import read_preferences
from tests.judging import raise_item
from tests.world import ME, store

BEN = "ben@firm.example"


@pytest.fixture
def correct(home, steward):
    store(home, "Hello.", sender=ME, to=[BEN], hours_ago=900)

    def correct_new_items(times, command, *rest, **message):
        for _ in range(times):
            steward(command, raise_item(home, **message)[1], *rest)
        return rules_of(home)

    return correct_new_items


def rules_of(home):
    return [str(rule) for rule in read_preferences(home).rules]


def test_three_like_corrections_make_a_rule_that_names_them_and_show_says_when_it_applied(home, steward, correct):
    assert correct(2, "ignore") == []
    assert correct(1, "pin", "low") == [f"lower from {BEN}"]
    assert json.loads(steward("prefs", "--json").stdout)["rules"][0]["corrections"] == [1, 2, 3]
    _, item_id = raise_item(home)
    assert get_item(home, item_id).tier == "low"
    assert f"lowered by your preference “lower from {BEN}”" in steward("show", item_id).output


def test_corrections_count_net_of_opposite_ones(correct):
    correct(1, "pin", "high")
    assert correct(3, "ignore") == []
    assert correct(1, "ignore") == [f"lower from {BEN}"]
    assert correct(4, "pin", "high") == []


def test_a_correction_taken_back_teaches_nothing(home, steward, correct):
    correct(2, "ignore")
    steward("reopen", 1)
    assert correct(1, "ignore") == []


def test_a_deleted_rule_does_not_come_back_from_the_same_corrections(steward, correct):
    correct(3, "ignore")
    steward("prefs", "drop", BEN)
    assert correct(2, "ignore") == []
    assert correct(1, "ignore") == [f"lower from {BEN}"]


def test_a_channel_is_learned_across_its_people(correct):
    for person in ("U1A", "U2B", "U3C"):
        rules = correct(1, "ignore", sender=person, venue="channel", subject="Random")
    assert rules == ["lower in #random"]


def test_no_rule_opens_the_gate(home, correct):
    assert correct(3, "pin", "high", sender="eve@evil.example") == ["raise from eve@evil.example"]
    assert get_item(home, raise_item(home, sender="eve@evil.example")[1]).tier == "medium"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_reads_the_same_however_an_editor_saved_it_and_keeps_the_owners_lines(home, correct, encoding):
    path = home.path / "preferences.md"
    path.write_bytes("* LOWER  From Kim@Firm.example  \r\nMy café note\r\n\traise in Launch\r\n".encode(encoding))
    assert correct(3, "ignore") == ["lower from kim@firm.example", "raise in #launch", f"lower from {BEN}"]
    assert "My café note" in path.read_text()


def test_a_bad_line_is_named_and_twenty_rules_are_the_limit(home, steward, correct):
    rules = "".join(f"- lower from p{number}@x.example\n" for number in range(20))
    (home.path / "preferences.md").write_text(f"- pin everything high\n{rules}")
    assert "line 1, was skipped" in steward("today").output
    assert len(correct(3, "ignore")) == 20
    assert "No room to learn" in steward("run", "preferences").output


def test_votes_and_their_rule_cover_linked_identities(home, steward, correct):
    for identity in ("ben@home.example", "U0BEN"):
        raise_item(home, sender=identity)
        steward("people", "link", raise_item(home)[0].sender, identity)
    correct(2, "ignore", sender="ben@home.example")
    assert correct(1, "ignore") == [f"lower from {BEN}"]
    assert get_item(home, raise_item(home, sender="U0BEN", venue="dm")[1]).tier == "low"
    assert correct(3, "ignore", sender="U0BEN", venue="dm") == [f"lower from {BEN}"]


@pytest.mark.parametrize(("hours_ago", "yields"), [(-1, True), (0.5, True), (200, False)])
def test_a_learned_rule_yields_to_a_later_reply_and_not_to_old_sent_mail(home, steward, correct, hours_ago, yields):
    correct(3, "ignore")
    store(home, "Thanks, that helps.", sender=ME, to=[BEN], hours_ago=hours_ago)
    assert ("Dropped the preference" in steward("run", "triage").output) == yields
    assert correct(1, "ignore") == ([] if yields else [f"lower from {BEN}"])


@pytest.mark.parametrize("way_back", [["undo"], ["reopen", 2]])
def test_a_learned_rule_yields_when_a_vote_is_taken_back_and_the_others_still_count(home, steward, correct, way_back):
    correct(3, "ignore")
    steward(*way_back)
    assert rules_of(home) == []
    assert correct(1, "ignore") == [f"lower from {BEN}"]


def test_a_rule_with_votes_to_spare_outlasts_one_taken_back(home, steward, correct):
    correct(4, "ignore")
    steward("reopen", 1)
    assert rules_of(home) == [f"lower from {BEN}"]


def test_a_rule_that_the_owner_wrote_never_yields(home, steward):
    (home.path / "preferences.md").write_text(f"- lower from {BEN}\n")
    store(home, "Thanks.", sender=ME, to=[BEN], hours_ago=-1)
    steward("run", "preferences")
    assert rules_of(home) == [f"lower from {BEN}"]


def test_no_preference_lowers_the_owners_own_promise(home, correct):
    _, item_id = raise_item(home, "I will send it.", item={"kind": "promise"}, sender=ME, to=[BEN], hours_ago=5)
    assert correct(3, "ignore") == [f"lower from {BEN}"]
    assert get_item(home, item_id).tier == "medium"


def test_dismissing_maybes_teaches_nothing(home, steward):
    steward("maybe", "dismiss", *(raise_item(home, item={"maybe": True})[1] for _ in range(3)))
    assert rules_of(home) == []
