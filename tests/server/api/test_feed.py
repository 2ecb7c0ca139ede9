import random

import pytest

from steward.evidence import intake
from steward.jobs.lifecycle import exporting, feed, forgetting, restoring, targets
from steward.ledger.linking import add_priority
from steward.store import audit
from steward.store.home import Home
from tests.calendars import event, receive
from tests.judging import raise_item
from tests.local_api import fault, served
from tests.world import store


class Puller:
    """A client that follows the manual."""

    def __init__(self, api):
        self.api, self.cursor, self.copy = api, "0", {}

    def page(self, limit):
        page = self.api.get("/v1/export", params={"since": self.cursor, "limit": limit}).json()
        self.cursor = page["cursor"]
        self.copy |= {(each["table"], each["id"]): each["row"] for each in page["changes"]}
        self.copy = {name: row for name, row in self.copy.items() if row}
        return page

    def catch_up(self):
        changes, more = [], True
        while more:
            page = self.page(7)
            changes, more = changes + page["changes"], page["more"]
        return changes


def held(home):
    rows = {(table, row["id"]): dict(row) for table in feed.TABLES for row in home.db.execute(f"SELECT * FROM {table}")}
    return {name: row for name, row in rows.items() if row.get("state") not in ("deleted", "forgotten")}


def test_a_pull_gives_only_what_changed_and_an_idle_one_writes_nothing(api, filled_home, home):
    puller = Puller(api)
    puller.catch_up()
    assert puller.copy == held(home)
    before, cursor = audit.check_chain(home), puller.cursor
    assert puller.page(5) == {"changes": [], "cursor": cursor, "more": False} and audit.check_chain(home) == before
    new = store(home, "The crane is booked.")
    assert [(each["id"], each["row"]["text"]) for each in puller.catch_up()] == [(new.id, "The crane is booked.")]


def test_forgetting_reaches_the_puller(api, home):
    message, _ = raise_item(home, "Please hide the marzipan inventory.")
    puller = Puller(api)
    puller.catch_up()
    assert "marzipan" in str(puller.copy)
    forgetting.forget(home, targets.by_ref(home, [message.ref]))
    erased = {(each["table"], each["erased"]) for each in puller.catch_up()}
    assert erased >= {("messages", "forgotten"), ("obligations", "removed")}
    assert "marzipan" not in str(puller.copy)


def test_an_invitations_event_reaches_the_puller_and_so_does_its_erasure(api, home):
    receive(home, event(title="Marzipan tasting"))
    puller = Puller(api)
    assert [each["row"]["title"] for each in puller.catch_up() if each["table"] == "events"] == ["Marzipan tasting"]
    intake.erase(home, [record for table, record in puller.copy if table == "messages"], "forgotten")
    puller.catch_up()
    assert "Marzipan" not in str(puller.copy)


@pytest.mark.parametrize("seed", range(3))
def test_a_puller_ends_with_the_homes_rows_however_pages_and_writes_interleave(api, home, seed):
    chance, puller, ids = random.Random(seed), Puller(api), [store(home, "The first.").id]
    steps = [
        lambda n: ids.append(raise_item(home, f"Please send part {n}.")[0].id),
        lambda n: add_priority(home, f"Wharf {n}"),
        lambda n: api.post(f"/v1/obligations/{chance.randint(1, 5)}/done"),
        lambda n: intake.erase(home, [chance.choice(ids)], chance.choice(["cleared", "deleted"])),
        lambda n: puller.page(chance.randint(1, 3)),
    ]
    for number in range(30):
        chance.choice(steps)(number)
    puller.catch_up()
    assert puller.copy == held(home)


def test_every_table_in_the_feed_has_its_triggers(home):
    triggers = home.db.execute("SELECT tbl_name FROM sqlite_schema WHERE name LIKE '%is_fed'").fetchall()
    assert sorted(table for (table,) in triggers) == sorted(feed.TABLES * 3)


def test_a_page_of_long_messages_is_cut_short(api, home, monkeypatch):
    monkeypatch.setattr(feed, "MAX_PAGE_CHARACTERS", 1000)
    store(home, "long " * 300), store(home, "Short.")
    first = api.get("/v1/export?since=0")
    assert len(first.json()["changes"]) == 1
    assert [each["row"]["text"] for each in api.get(first.links["next"]["url"]).json()["changes"]] == ["Short."]


def test_a_restored_home_takes_only_cursors_from_before_its_export(api, filled_home, home, tmp_path):
    puller = Puller(api)
    puller.catch_up()
    early = puller.cursor
    exporting.export(home, tmp_path / "export")
    store(home, "Lost with the old home.")
    puller.catch_up()
    restoring.restore(restored := Home(tmp_path / "restored"), tmp_path / "export")
    store(restored, "Only in the new one.")
    with served(restored) as other:
        assert "Only in the new one." in other.get("/v1/export", params={"since": early}).text
        assert fault(other.get("/v1/export", params={"since": puller.cursor})) == (409, "refused")


@pytest.mark.parametrize("query", ["since=2027-03-01", "since=", "since=7", "limit=5"])
def test_what_is_not_a_cursor_is_refused(api, query):
    assert fault(api.get(f"/v1/export?{query}")) == (400, "bad_input")
