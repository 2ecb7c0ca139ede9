import json
from datetime import timedelta

import pytest

from steward.evidence import messages
from steward.evidence.importing import import_paths
from steward.jobs.sources import connecting
from steward.jobs.sources.freshness import source_states
from tests.standins.loopback import Reply
from tests.standins.slack import person
from tests.world import MY_SLACK_ID, NOW

pytestmark = pytest.mark.provenance


def stored(home, message, channel="D0BEN"):
    return messages.get(home, f"slack:{channel}:{message['ts']}")


def test_direct_conversations_and_chosen_channels_are_read_and_no_others(services, home):
    slack = services.slack
    slack.largest_page = 2
    slack.add_conversation("C0GROUP", "mpim", name="mpdm-ada--ben")
    for channel, kind in [("C0PLANS", "public_channel"), ("C0BOARD", "private_channel"), ("C0HR", "private_channel")]:
        slack.add_conversation(channel, kind, name=channel[2:].lower())
    posted = {channel: slack.post(f"in {channel}", channel) for channel in slack.conversations}
    slack.groups = {"S0MINE": [MY_SLACK_ID], "S0OTHER": ["U0BEN"]}
    mine = slack.post("<!subteam^S0MINE|@ops> look", "C0PLANS")
    other = slack.post("<!subteam^S0OTHER|@sales> look", "C0PLANS")
    own = slack.post("Will do, <@U0BEN>", user=MY_SLACK_ID)
    slack.post("too old", days_ago=31)
    slack.post("joined", "C0PLANS", subtype="channel_join")
    services.connect_slack("#Plans", "board")

    assert services.collect().summary == "Slack: 7 new messages."
    venues = {channel: stored(home, posted[channel], channel).venue for channel in posted if channel != "C0HR"}
    assert venues == {"D0BEN": "dm", "C0GROUP": "group", "C0PLANS": "channel", "C0BOARD": "channel"}
    assert not slack.asked("C0HR")
    assert [stored(home, each, "C0PLANS").addressing for each in (mine, other)] == ["mentioned", "broadcast"]
    assert stored(home, own).own
    assert "Ben Whitfield" in stored(home, own).text
    assert home.db.execute("SELECT full_member FROM parties WHERE id = 'U0BEN'").fetchone()[0]

    connecting.choose_channels(home, ["board"], connecting.slack_channels(home))
    services.approve()
    slack.calls.clear()
    assert services.collect().summary == ""
    assert not slack.asked("C0PLANS")


def test_replies_to_old_threads_edits_and_tombstones(services, slack, home):
    root, doomed = slack.post("old root", days_ago=20), slack.post("doomed root", days_ago=20)
    slack.post("survivor", under=doomed, days_ago=19)
    plain, vanishing = slack.post("by Monday", days_ago=5), slack.post("deleted unseen", days_ago=5)
    recent = slack.post("recnet", under=plain, days_ago=0.1)
    services.collect()

    slack.calls.clear()
    reply = slack.post("late reply", under=root, days_ago=0, subtype="thread_broadcast")
    slack.edit(plain, "by Friday")
    slack.edit(recent, "recent")
    slack.delete_root(doomed)
    slack.messages["D0BEN"].remove(vanishing)
    assert services.collect().summary == "Slack: 1 new message, 2 edited, 1 deleted."
    assert services.texts() == ["by Friday", "deleted unseen", "late reply", "old root", "recent", "survivor"]
    assert stored(home, reply).parent == stored(home, root).ref
    assert not slack.asked(f"ts={doomed['ts']}")

    services.collect(later=timedelta(days=15))
    slack.post("to a root beyond the lookback", under=root, days_ago=-16)
    slack.post("while Steward was off", under=plain, days_ago=-16)
    assert services.collect(later=timedelta(days=90)).summary == "Slack: 2 new messages."


def test_slack_thread_days_is_how_far_back_a_root_is_looked_for(services, slack):
    slack.post("fresh reply", under=slack.post("ancient root", days_ago=80))
    slack.post("ancient and quiet", days_ago=80)
    services.collect()
    assert services.texts() == []
    services.collect(slack_thread_days=90)
    assert services.texts() == ["ancient root", "fresh reply"]


def test_under_the_tightest_limit_conversations_take_turns_and_new_messages_do_not_wait(services, slack, home):
    slack.largest_page, slack.per_minute = 15, 1
    slack.add_conversation("D0CAT", "im", user="U0BEN")
    for number in range(40):
        slack.post(f"busy {number}")
    slack.post("quiet", "D0CAT")

    def minute(number):
        slack.next_minute()
        slack.calls.clear()
        report = services.collect(code=1, later=timedelta(seconds=61 * number), intake_minutes=1)
        assert len(slack.asked("conversations.history")) <= 2
        return report

    assert "wait 1 minute" in minute(0).problems[0]
    slack.post("urgent", days_ago=0)
    minute(1)
    assert "quiet" in services.texts()
    minute(2)
    minute(3)
    assert "urgent" in services.texts()
    assert source_states(home)[0].synced_at is None
    minute(4)
    minute(5)
    assert len(services.texts()) == 42
    assert source_states(home)[0].synced_at == NOW


def test_with_more_conversations_than_a_minute_allows_a_sync_still_ends(services, slack, home):
    slack.per_minute = 2
    for number in range(4):
        slack.add_conversation(f"D{number}", "im", user="U0BEN")
    for minute in range(3):
        slack.next_minute()
        services.collect(code=int(minute < 2), later=timedelta(seconds=61 * minute))
    assert [(each.synced_at, each.problem, each.resume_at) for each in source_states(home)] == [(NOW, None, None)]


def test_a_list_that_was_begun_in_an_earlier_run_is_read_again(services, slack):
    slack.largest_page = 1
    slack.add_conversation("D0CAT", "im", user="U0BEN")
    slack.when("users.conversations?types=im,mpim&cursor", Reply({"ok": False, "error": "fatal_error"}))
    services.collect(code=1)
    slack.post("since then")
    assert services.collect().problems == []
    assert services.texts() == ["since then"]


def test_a_conversation_that_has_gone_leaves_no_read_behind_or_says_what_to_do(services, home):
    slack = services.slack
    slack.add_conversation("C0BOARD", "private_channel", name="board")
    services.connect_slack("board")
    slack.when("channel=D0BEN", Reply({"ok": False, "error": "fatal_error"}))
    services.collect(code=1)
    del slack.conversations["D0BEN"], slack.messages["C0BOARD"]
    services.collect(code=1)
    (problem,) = services.collect(code=1).problems
    assert "#board (it is gone, or you have left it: run `steward connect slack --keep-token`)" in problem
    assert [what for (what,) in home.db.execute("SELECT what FROM reads")] == ["#board"]


def test_a_channel_that_is_chosen_again_finishes_its_backfill(services, home):
    slack = services.slack
    slack.largest_page = 1
    slack.add_conversation("C0PLANS", "public_channel", name="plans")
    slack.post("new", "C0PLANS")
    slack.post("old", "C0PLANS", days_ago=60)
    services.connect_slack("plans")
    slack.when("cursor=at=1&limit", lambda call: "history" in call.path and Reply({}, 500), times=9)
    for channels, code in ((["plans"], 1), ([], 0), (["plans"], 0)):
        connecting.choose_channels(home, channels, connecting.slack_channels(home))
        services.approve()
        services.collect(backfill_days=90, code=code)
        slack.behave()
    assert services.texts() == ["new", "old"]


def test_an_empty_page_is_not_the_end_and_an_expired_cursor_goes_on_from_its_place(services, slack):
    slack.largest_page = 2
    for number in range(5):
        slack.post(f"message {number}")
    slack.when("history", slack.reply({"ok": True, "messages": [], "response_metadata": {"next_cursor": "at=0"}}))
    slack.when("cursor=at=4", Reply({"ok": False, "error": "invalid_cursor"}))
    assert services.collect().problems == []
    assert len(services.texts()) == 5
    assert slack.asked("latest=")


def test_someone_from_another_workspace_is_named_and_is_no_colleague(services, slack, home):
    slack.outsiders = [person("U0EVE", "Eve Marsh", team_id="T0OTHER")]
    outsider, unknown = slack.post("hello", user="U0EVE"), slack.post("hi", user="U0NOBODY")
    assert services.collect().problems == []
    assert [stored(home, each).sender_name for each in (outsider, unknown)] == ["Eve Marsh", "U0NOBODY"]
    assert not home.db.execute("SELECT full_member FROM parties WHERE id = 'U0EVE'").fetchone()[0]


def test_a_malformed_message_is_counted_and_costs_no_other(services, slack):
    good = slack.post("good")
    slack.when("history", slack.reply({"ok": True, "messages": [{"text": "no ts"}, good]}), times=2)
    assert "an entry in the conversation D0BEN (it is malformed)" in services.collect().problems[0]
    assert services.texts() == ["good"]
    assert services.collect().problems == []


def test_a_message_by_export_and_by_connector_is_one_message(services, slack, home, tmp_path):
    message = slack.post("Ask <@U0BEN> &amp; tell me")
    export = tmp_path / "export"
    (export / "D0BEN").mkdir(parents=True)
    (export / "users.json").write_text(json.dumps(slack.users))
    (export / "channels.json").write_text("[]")
    (export / "dms.json").write_text(json.dumps([{"id": "D0BEN", "members": [MY_SLACK_ID, "U0BEN"]}]))
    (export / "D0BEN" / "2027-03-09.json").write_text(json.dumps([message]))
    import_paths(home, [export])
    (before,) = services.texts()
    assert services.collect().counts == {"confirmed": 1}
    assert services.texts() == [before]


@pytest.mark.parametrize("trouble", ["none", "cursor expires", "no cursor given"])
def test_a_widened_backfill_misses_nothing(services, slack, trouble):
    slack.largest_page = 2
    for days in (5, 35, 40, 45, 50, 55, 58):
        slack.post(f"{days} days old", days_ago=days)
    services.collect()
    if trouble == "cursor expires":
        slack.when("history", Reply({"ok": False, "error": "invalid_cursor"}), after=1)
    if trouble == "no cursor given":
        slack.when("history", lambda call: slack.reply(slack.answer(call).body | {"response_metadata": {}}), times=9)
    assert services.collect(backfill_days=60).problems == []
    assert len(services.texts()) == 7


def test_a_throttled_list_of_people_holds_up_no_message(services, slack, home):
    slack.largest_page = 2
    slack.users += [person(f"U0P{number}", f"Person {number}") for number in range(6)]
    message = slack.post("hello", user="U0P5")
    slack.when("users.list", Reply({"ok": False, "error": "ratelimited"}, 429, {"Retry-After": "60"}), after=1)
    assert services.collect().problems == []
    assert stored(home, message).sender_name == "Person 5"
    assert source_states(home)[0].synced_at == NOW
    services.collect(later=timedelta(minutes=2))
    assert slack.asked("users.list?cursor=at=6")
