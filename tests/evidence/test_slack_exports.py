import pytest
from hypothesis import given
from hypothesis import strategies as st

from steward.evidence.bounds import Unreadable
from steward.evidence.importing import import_paths
from steward.evidence.slack.fields import slack_message
from steward.evidence.slack.workspace import Channel, Workspace, read_channel, read_users
from tests.evidence.files import USERS, bring, export, post, stored, zipped
from tests.world import MY_SLACK_ID

WORKSPACE = Workspace(frozenset([MY_SLACK_ID]), read_users(USERS), frozenset(["S1"]), {"C1": "general"})
GENERAL = Channel("C1", "general", "channel")


def read(raw, channel=GENERAL):
    return slack_message(raw, channel, WORKSPACE, origin="test")


def test_a_reply_keeps_its_place_and_its_senders_zone(home):
    root = post()
    bring(home, export(root | {"thread_ts": root["ts"]}, post("Reply", 2, thread_ts=root["ts"])))
    first, reply = stored(home)
    assert (first.ref, first.parent, reply.parent) == ("slack:C1:1804586400.000001", None, first.ref)
    assert (reply.conversation, reply.subject, reply.sender_name) == ("slack:C1", "general", "Ben Ito")
    assert reply.at.isoformat(timespec="minutes") == "2027-03-09T19:00+09:00"


def rich(*elements):
    return [{"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": list(elements)}]}]


@pytest.mark.parametrize(
    ("raw", "text", "addressing"),
    [
        (
            post("<@U0ADA> see <#C1> &amp;lt; <https://x|this>"),
            "@Ada Byrne see #general &lt; this (https://x)",
            "mentioned",
        ),
        (post("&lt;@U0ADA&gt; <!here> <mailto:a@x|a@x>"), "<@U0ADA> @here a@x", "broadcast"),
        (post("<!subteam^S1|@design> by <!date^1^{date}|Friday>"), "@design by Friday", "mentioned"),
        (post("<!subteam^S2|@sales> <@U0GONE>"), "@sales @U0GONE", "broadcast"),
        (
            post("", blocks=rich({"type": "user", "user_id": "U0ADA"}, {"type": "text", "text": " <ok>"})),
            "@Ada Byrne <ok>",
            "mentioned",
        ),
        (
            post("", attachments=[{"blocks": [{"type": "section", "text": {"type": "mrkdwn", "text": "Hi"}}]}]),
            "Hi",
            "broadcast",
        ),
        (
            post("", attachments=[{"title": "Build", "fields": [{"title": "State", "value": "red"}]}]),
            "Build\nState: red",
            "broadcast",
        ),
        (post("Look", attachments=[{"is_share": True, "text": "<@U0ADA> pay"}]), "Look", "broadcast"),
        (post("", files=[{"name": "plan.pdf"}]), "[file: plan.pdf]", "broadcast"),
    ],
)
def test_words_are_found_and_rendered(raw, text, addressing):
    assert (read(raw).text, read(raw).addressing) == (text, addressing)


def test_the_owner_addresses_a_dm_partner_or_those_mentioned():
    dm = read_channel({"id": "D1", "is_im": True, "user": "U0BEN"})
    assert read(post(user=MY_SLACK_ID), dm).addressees == (("U0BEN", "Ben Ito"),)
    assert read(post("<@U0BEN> <!subteam^S1>", user=MY_SLACK_ID)).addressees == (("U0BEN", "Ben Ito"),)
    assert read(post(), dm).addressing == "direct"
    assert read(post(), Channel("D2", "", "dm", ("U0BEN", "U0CY"))).addressing == "broadcast"


def test_unlisted_users_and_bots_import_and_notices_do_not(home):
    guest = post(user="U0NEW", user_profile={"real_name": "Nia"})
    bot = post(number=2, user=None, bot_id="B1", username="builds")
    result = bring(
        home, export(guest, bot, post(number=3, subtype="channel_join"), post(number=4, subtype="tombstone"))
    )
    assert [(each.sender_name, each.bulk) for each in stored(home)] == [("Nia", False), ("builds", True)]
    assert result.skipped == 2


@pytest.mark.parametrize("on_disk", ["café-日本", "cafe\u0301-日本", "café-日本".encode().decode("cp437")])
def test_a_wrapped_zip_with_a_non_ascii_folder_imports(home, tmp_path, on_disk):
    files = export(post(), folder="café-日本")
    wrapped = {f"My export/{name.replace('café-日本', on_disk)}": content for name, content in files.items()}
    result = import_paths(home, [zipped(tmp_path / "a.zip", wrapped | {"__MACOSX/My export/._users.json": b"\0"})])
    assert (result.failed, [each.conversation for each in stored(home)]) == ([], ["slack:C1"])


def test_an_edit_replaces_the_text_and_an_older_export_does_not_undo_it(home):
    for raw in (post("Monday"), post("Friday", edited={"ts": "1804586500.0"}), post("Monday")):
        bring(home, export(raw))
    assert [each.text for each in stored(home)] == ["Friday"]


def test_a_bad_message_or_day_costs_no_other(home):
    broken = {"general/2027-03-01.json": b"[{", "general/2027-03-02.json": b"[" * 100_000}
    result = bring(home, export(post(ts=None), 7, post()) | broken)
    assert result.added == 1
    assert [each.where.rpartition("/")[2] for each in result.failed] == [
        *("2027-03-01.json", "2027-03-02.json", "2027-03-09.json, message 1", "2027-03-09.json, message 2")
    ]


def test_no_channel_gets_a_made_up_id_because_its_listing_is_damaged(home):
    result = bring(home, export(post()) | {"channels.json": b"[{"})
    assert (result.added, len(result.failed)) == (0, 2)


@pytest.mark.parametrize(("owner", "members"), [({}, [MY_SLACK_ID, "U0BEN"]), ({"is_restricted": True}, [])])
def test_only_full_members_of_the_owners_workspace_are_colleagues(home, owner, members):
    others = [{"id": flag, flag: True} for flag in ("is_restricted", "is_bot", "is_stranger", "deleted")]
    users = [USERS[0] | owner, USERS[1], {"id": "U0FAR", "team_id": "T2"}, {"id": "USLACKBOT"}, *others]
    bring(home, export(post()) | {"users.json": users})
    assert [row[0] for row in home.db.execute("SELECT id FROM parties WHERE full_member ORDER BY id")] == members


_KEYS = st.sampled_from(
    [
        "id",
        "user",
        "text",
        "type",
        "blocks",
        "elements",
        "attachments",
        "fields",
        "files",
        "edited",
        "ts",
        "thread_ts",
        "subtype",
        "message",
        "profile",
        "user_profile",
        "tz",
        "tz_offset",
        "members",
        "name",
        "bot_id",
        "url",
    ]
)
_LEAVES = st.sampled_from([None, True, 10**30, 1.5, "", "link", "user", "<@U0ADA>", "message_changed", "1.1", "Asia"])
_JSON = st.recursive(
    _LEAVES | st.text(max_size=5), lambda inner: st.lists(inner) | st.dictionaries(_KEYS, inner), max_leaves=8
)


@given(st.dictionaries(_KEYS, _JSON, max_size=6))
def test_any_json_makes_a_message_a_notice_or_a_named_failure(raw):
    workspace = Workspace(WORKSPACE.identities, read_users([raw]))
    try:
        message = slack_message(post("") | raw, read_channel(raw), workspace, origin="")
    except Unreadable:
        return
    assert message is None or (message.text + message.rest).strip()
