"""Whatever a service answers, a step either takes it or says that it cannot."""

import contextlib

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from steward.jobs.sources import registry
from steward.jobs.sources.outlook import delta, folders, items
from steward.jobs.sources.slack import conversations, history, people
from steward.jobs.sources.steps import Reply, Unread
from steward.jobs.sources.sync import Sync

FIELDS = [
    *("id", "body", "content", "from", "emailAddress", "address", "receivedDateTime", "parentFolderId", "@removed"),
    *("displayName", "ts", "thread_ts", "latest_reply", "text", "user", "users", "subtype", "profile", "is_im", "name"),
]
WORDS = ["", "U0BEN", "tombstone", "1804500000.000001", "2027-03-09T09:00:00Z", "9999-12-31T23:59:59Z", "\ud800", "\0"]
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(FIELDS), inner, max_size=3),
    max_leaves=4,
)
SOUND = {"id": "U0X", "ts": WORDS[3], "text": "hi", "body": {"content": "hi"}, "receivedDateTime": WORDS[4]}
entries = st.lists(values | st.dictionaries(st.sampled_from(FIELDS), values, max_size=4).map(SOUND.__or__), max_size=3)
PLACE = ("D0BEN", "", "dm", "U0BEN")
STEPS = {
    "outlook": [folders.Children("f", "f", "received"), delta.Delta("f", "f"), items.Fetch("m"), items.Locate("m")],
    "slack": [
        *(history.History(*PLACE, oldest="0"), history.Thread(*PLACE, root=WORDS[3])),
        *(conversations.DirectConversations(), people.People(True), people.Groups(True), people.Person("U0X")),
    ],
}


def test_no_answer_crashes_a_step(home, graph, slack):
    syncs = {source: Sync(home, registry.connection(home, source).pin) for source in STEPS}
    syncs["outlook"].cursors.update("folder", "f", floor=0, sent=False, seen=True)
    syncs["outlook"].cursors.update("bin", "b", seen=True)
    syncs["slack"].cursors.update("conversation", "D0BEN", floor=0, newest="0")

    @settings(max_examples=150, suppress_health_check=[HealthCheck.too_slow])
    @given(entries)
    def take(listed):
        first = listed[0] if listed and isinstance(listed[0], dict) else {}
        lists = dict.fromkeys(("value", "messages", "members", "channels", "usergroups"), listed)
        data = {"parentFolderId": "f", **first, **lists, "ok": True, "@odata.deltaLink": "link"}
        home.db.execute("BEGIN")
        try:
            for source, steps in STEPS.items():
                for step in steps:
                    with contextlib.suppress(Unread), home.transaction():
                        step.take(syncs[source], Reply(200, data))
            assert not home.db.execute("SELECT 1 FROM messages WHERE instr(text, char(0))").fetchone()
        finally:
            home.db.execute("ROLLBACK")

    take()
