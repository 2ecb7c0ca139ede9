import shutil

import pytest

from steward.evidence import exclusions, intake
from steward.evidence.owner.identity import declare_owner
from steward.jobs.lifecycle import exporting, forgetting, targets
from steward.ledger import corrections, linking
from steward.ledger.preferences.file import change_rules
from steward.ledger.preferences.rule import Rule
from steward.memory import page_files
from steward.server.web import sign_in
from steward.store import keys
from steward.store.home import Home
from tests.judging import raise_item
from tests.memory.office import BEN, builtin_judge, edit, judged_by, open_office, say
from tests.world import ME, MY_NAME, NOW, store


@pytest.fixture
def office(home, monkeypatch):
    open_office(home)
    judged_by(monkeypatch, builtin_judge)
    return home


@pytest.fixture(scope="session")
def lived_in(tmp_path_factory):
    """A folder with a `home` that has some of everything, and its `export`. Tests change only copies."""
    folder = tmp_path_factory.mktemp("lived-in")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STEWARD_NOW", NOW.isoformat())
        patch.setenv("STEWARD_LAPSE_DAYS", "40")
        patch.setenv("XDG_CONFIG_HOME", str(folder / "config"))
        patch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
        home = Home.create(folder / "home")
        (home.path / "config.toml").write_text('podman_run_flags = "--env TOKEN=hunter2"\n')
        (home.path / "egress.toml").write_text("allow_unsandboxed = true\n")
        (home.path / "image.json").write_text("{}")
        declare_owner(home, MY_NAME, [ME])
        open_office(home)
        judged_by(patch, builtin_judge)
        linking.add_priority(home, "Elm Wharf", [BEN])
        _, pinned = raise_item(home, "Please sign the lease, 谢谢.\u2028“Today”.", sender=BEN)
        corrections.correct(home, [pinned], corrections.Change("pin", tier="high"))
        raise_item(home, "Please book the room.")
        last, _ = raise_item(home, "Please hide the marzipan inventory.")
        forgetting.forget(home, targets.by_ref(home, [last.ref]))
        intake.erase(home, [store(home, "The quokka was deleted and is not yet scrubbed.").id], "deleted")
        say(home, "The roof survey is scheduled for 2 April.", days_ago=9)
        say(home, "The survey has moved to 16 April.", days_ago=5)
        page_files.refresh(home)
        edit(home, "## Notes\n", "## Notes\nTyped just before the export.\n")
        (home.memory / "mine.md").write_bytes(b"My own page.\r\n")
        (home.memory / ".obsidian").mkdir()
        (home.memory / ".obsidian/sync.json").write_text("hunter2")
        change_rules(home, add=[Rule("lower", "#random")])
        exclusions.add_rule(home, exclusions.Rule("domain", "clinic.example"))
        keys.create(home, ["read"])
        sign_in.redeem(home, sign_in.link(home, 1).partition("token=")[2])
        sign_in.base_path(home)
        home.db.execute("INSERT INTO scratch VALUES ('me', 'draft', 'hunter2', 'agent', 9e9)")
        home.db.execute("INSERT INTO capabilities VALUES ('scratch', 60)")
        home.db.execute("INSERT INTO capability_grants VALUES (1, 'scratch', 'me', 1, 'agent', 'why', 0, 9e9)")
        exporting.export(home, folder / "export")
        home.close()
    return folder


@pytest.fixture
def snapshot(lived_in, tmp_path):
    return shutil.copytree(lived_in / "export", tmp_path / "export")


@pytest.fixture
def full_home(lived_in, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(lived_in / "config"))
    home = Home.open(shutil.copytree(lived_in / "home", tmp_path / "home"))
    yield home
    home.close()
