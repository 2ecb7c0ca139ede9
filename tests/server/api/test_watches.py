import pytest

from steward.jobs.watching.watches import add_watch
from tests.local_api import fault


@pytest.fixture
def folders(tmp_path, monkeypatch):
    """It comes before `api`, whose home reads the settings once."""
    for name in ("Mail/work", "Mail-private"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "Mail/link").symlink_to(tmp_path / "Mail-private")
    monkeypatch.setenv("STEWARD_WATCHABLE_FOLDERS", str(tmp_path / "Mail"))
    return tmp_path


def test_a_key_names_no_path_until_the_owner_allows_it_but_may_list_and_remove(api, home, tmp_path):
    (folder := tmp_path / "Mail").mkdir()
    assert api.post("/v1/watches", json={"path": str(folder)}).status_code == 403
    watch = add_watch(home, folder)
    assert [each["path"] for each in api.get("/v1/watches").json()] == [str(folder)]
    assert [api.delete(f"/v1/watches/{watch.id}").status_code for _ in range(2)] == [200, 404]


def test_a_key_stays_inside_the_watchable_folders(folders, api):
    outside = ("Mail-private", "Mail/link", "Mail/../Mail-private", "missing", "")
    assert {fault(api.post("/v1/watches", json={"path": f"{folders}/{each}"})) for each in outside} == {
        (403, "forbidden")
    }
    assert api.post("/v1/watches", json={"path": f"{folders}/Mail/work"}).json()["path"] == f"{folders}/Mail/work"
