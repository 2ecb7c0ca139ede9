import io
import json
import zipfile
from urllib.parse import quote

import pytest

from steward.ledger.listing import get_item, list_items
from steward.store import audit
from steward.store.home import Home
from tests.calendars import event, import_calendar
from tests.local_api import fault

REF = "mail:a/b?c#d@firm.example"
pytestmark = pytest.mark.usefixtures("filled_home")


def test_each_read_gives_the_json_of_its_command(api, steward, home):
    import_calendar(home, event())
    api.post("/v1/obligations/3/done")
    commands = {
        "/v1/obligations": ["list"],
        "/v1/obligations?all=true": ["list", "--all"],
        "/v1/obligations/1": ["show", "1"],
        "/v1/today?since=monday": ["today", "--since", "monday"],
        "/v1/agenda?day=2027-03-11&days=2": ["agenda", "--day", "2027-03-11", "--days", "2"],
        "/v1/priorities": ["priority", "list"],
        "/v1/preferences": ["prefs"],
        "/v1/search?q=budget": ["search", "budget"],
        "/v1/search?person=cara&until=2027-03-10": ["search", "--person", "cara", "--until", "2027-03-10"],
        f"/v1/messages/{quote(REF)}": ["get", REF],
        "/v1/pages": ["memory", "list"],
        "/v1/pages/projects/harbour": ["memory", "show", "harbour"],
        "/v1/people": ["people"],
        "/v1/audit?limit=5": ["audit", "--limit", "5"],
        f"/v1/verify/{quote(REF)}": ["verify", REF],
        "/v1/status": ["status"],
    }
    for path, command in commands.items():
        assert api.get(path).json() == json.loads(steward(*command, "--json").stdout) != [], path


@pytest.mark.parametrize("path", ["/v1/obligations?all=true", "/v1/pages?", "/v1/search?q=budget", "/v1/audit?"])
def test_following_the_links_gives_everything_once(api, path):
    whole, pages, link = api.get(path).json(), [], f"{path}&limit=1".replace("?&", "?")
    while link:
        response = api.get(link)
        pages += response.json()
        assert response.headers.get("X-Total-Count", str(len(whole))) == str(len(whole))
        link = response.links.get("next", {}).get("url")
    assert len(whole) > 1
    assert pages == (whole[::-1] if "audit" in path else whole)


def test_corrections_change_the_ledger_and_can_be_undone(api, home):
    steps = [
        ("pin", {"tier": "high"}, ("open", True)),
        ("unpin", None, ("open", False)),
        ("snooze", {"until": "3d"}, ("snoozed", False)),
        ("ignore", None, ("ignored", False)),
        ("reopen", None, ("open", False)),
        ("done", None, ("done", False)),
    ]
    for number, (action, body, after) in enumerate(steps, 2):  # Stating the priority was the first.
        answer = api.post(f"/v1/obligations/2/{action}", json=body).json()
        assert answer == [{"id": "2", "action": action, "correction": number}]
        assert (get_item(home, 2).status, get_item(home, 2).pinned) == after
    assert api.post("/v1/obligations/2/done").json()[0]["correction"] is None
    assert fault(api.post("/v1/obligations/2/pin", json={"tier": "low"})) == (409, "refused")
    assert fault(api.post("/v1/undo", json={"correction": 2})) == (409, "refused")
    assert api.post("/v1/undo").json()["correction"] == 7
    api.post("/v1/obligations/1/merge", json={"others": ["2", 3]})
    added = api.post("/v1/obligations", json={"text": "Renew the lease", "due": "friday"}).json()
    assert added["due"] == "2027-03-12"
    assert {item.id for item in list_items(home)} == {"1", added["id"]}


def test_priorities_and_preferences_can_be_changed(api, home):
    added = api.post("/v1/priorities", json={"text": "Office move", "people": ["Cara@firm.example"]}).json()
    assert added["people"] == ["cara@firm.example"] and added.pop("correction")
    assert api.delete("/v1/priorities/1").json()["text"] == "Harbour budget"
    assert api.get("/v1/priorities").json() == [added]
    (home.path / "preferences.md").write_text("- lower in #random\n")
    assert api.delete("/v1/preferences/%23random").json()["direction"] == "lower"
    assert api.get("/v1/preferences").json()["rules"] == []


def test_page_corrections_reach_the_markdown(api, home):
    def change(command, **body):
        assert api.post(f"/v1/memory/{command}", json=body).json() == {"changed": True}

    def marker(text):
        lines = [line for section in api.get("/v1/pages/harbour").json()["sections"] for line in section["lines"]]
        return next(line["marker"] for line in lines if line["text"] == text)

    change("correct", claim=marker("The quay reopens in May."), text="The quay reopens in June.")
    change("add", page="harbour", text="Nobody parks there.")
    change("drop", claim=marker("Nobody parks there."))
    change("project", name="Dock")
    change("note", page="dock", text="Mind the tide.")
    change("merge", page="dock", into="harbour")
    change("alias", page="harbour", name="Quayside")
    change("rename", page="quayside", name="Marina")
    written = (home.memory / "projects/marina.md").read_text()
    assert "in June" in written and "Mind the tide." in written and "Nobody parks" not in written
    change("dismiss", page="marina")
    assert fault(api.get("/v1/pages/marina")) == (404, "not_found")
    assert api.get("/v1/memory/check").json() == []


def test_people_can_be_linked_and_parted(api):
    def identities():
        return [person["identities"] for person in api.get("/v1/people").json()["people"]]

    pair = {"first": "ben@firm.example", "second": "dev@firm.example"}
    assert api.post("/v1/people/link", json=pair).json() == {"linked": 1, "correction": 2}
    assert list(pair.values()) in identities()
    assert api.post("/v1/people/separate", json=pair).json() == {"changed": True, "correction": 3}
    assert list(pair.values()) not in identities()


def test_a_question_is_answered_with_sources(api):
    answer = api.post("/v1/ask", json={"question": "When does the quay reopen?"}).json()
    assert "May" in answer["answer"] and answer["sources"] and not answer["abstained"]
    assert fault(api.post("/v1/ask", json={"question": " "})) == (400, "bad_input")


def test_verify_reports_an_altered_trail(api, home):
    assert api.post("/v1/verify").json()["ok"] is True
    home.db.execute("INSERT INTO audit VALUES (9999, 'now', 'invented', '{}', 'x')")
    assert api.get("/v1/verify").json()["ok"] is False


def test_an_export_is_audited_and_restores(api, home, steward, tmp_path, monkeypatch):
    api.post("/v1/obligations/2/pin", json={"tier": "high"})
    response = api.get("/v1/export", headers=api.key("export"))
    assert response.headers["Content-Type"] == "application/zip"
    assert zipfile.ZipFile(io.BytesIO(response.content)).testzip() is None
    assert audit.events(home, action="export_requested")[0].details == {"key": 2}
    (tmp_path / "export.zip").write_bytes(response.content)
    monkeypatch.setenv("STEWARD_HOME", str(tmp_path / "restored"))
    steward("restore", tmp_path / "export.zip")
    assert list_items(Home.open()) == list_items(home)
