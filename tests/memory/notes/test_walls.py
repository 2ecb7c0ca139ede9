"""No call crosses an owner wall."""

import json
import re
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from steward.base.errors import NotFound, StewardError
from steward.memory import capabilities, catalogue, claims, corrections, page_files
from steward.operations.registry import OPERATIONS
from steward.store.home import Home
from steward.store.keys import SCOPES, Forbidden, UnknownKey
from tests.callers import agent, calling, new_key
from tests.world import store

WALLS = [("me", None), ("bea", None), ("me", "bea"), ("bea", "me")]
VALUES = {
    "name": st.sampled_from(["plan", "venue"]),
    "task": st.just("launch"),
    "id": st.integers(1, 2),
    "text": st.sampled_from(["kiln", "kiln roof", "the roof of the kiln is made of slate and tin"]),
    "reason": st.just("because"),
    "query": st.sampled_from(["kiln", "roof kiln", "Ben"]),
    "ref": st.sampled_from(["note:plan", "note:venue"]),
    "kind": st.just("goal"),
}
# These start an agent or read the ledger, and are refused outright behind any other wall: see below.
OF_MAIL = [name for name, each in OPERATIONS.items() if each.need == "mail"]


def required(operation):
    return [name for name, field in OPERATIONS[operation].arguments.model_fields.items() if field.is_required()]


def calls_of(operation):
    values = VALUES | ({"name": st.just("scratch")} if operation.startswith("capabilities") else {})
    names = required(operation) + ["name"] * (operation == "remember")
    return st.tuples(st.just(operation), st.fixed_dictionaries({name: values[name] for name in names}))


CALLS = st.one_of(*(calls_of(name) for name in OPERATIONS if name not in OF_MAIL))
OPENING = [
    ("remember", {"name": "plan", "text": "kiln plan"}),
    ("notes/question", {"name": "plan", "text": "kiln?"}),
    ("board/post", {"task": "launch", "kind": "goal", "text": "kiln"}),
    ("capabilities/enable", {"name": "scratch", "reason": "because"}),
    ("scratch/put", {"name": "plan", "text": "kiln"}),
]
CLOSING = [
    ("recall/search", {"query": "kiln roof"}),
    ("notes/list", {}),
    ("notes/show", {"name": "plan"}),
    ("notes/questions", {"everything": True}),
    ("board/tasks", {}),
    ("board/read", {"task": "launch"}),
    ("scratch/list", {}),
]


@contextmanager
def copy_of(home):
    with tempfile.TemporaryDirectory() as folder:
        with closing(sqlite3.connect(Path(folder) / "ledger.db")) as target:
            home.db.backup(target)
        with closing(Home(Path(folder))) as copy:
            yield copy


def outcome(call, operation, arguments):
    """A result or an error, without claims' numbers, which all walls draw from one sequence."""
    try:
        result = json.dumps(call(operation, **arguments))
    except StewardError as error:
        result = f"{error.code}: {error}"
    return re.sub(r'(claim:|"claim": |"id": (?=\d+, "ref"))\d+', r"\1N", result)


def play(home, secrets, script):
    callers = {wall: calling(home, secrets[wall[0]], wall[1]) for wall in WALLS}
    signed = ((wall, name, given | ({"text": f"{given['text']} {wall}"} if "text" in given else {}))
              for wall, (name, given) in script)  # fmt: skip
    return [(wall, outcome(callers[wall], name, arguments)) for wall, name, arguments in signed]


def test_what_one_owner_sees_is_the_same_whatever_the_others_do(home):
    """Results, errors, counts, cursors and scores: so nothing is read across a wall, and nothing written."""
    secrets = {owner: new_key(home, *SCOPES, owner=owner) for owner in ("me", "bea")}
    capabilities.allow(home, "scratch", 60)

    @settings(max_examples=40, suppress_health_check=list(HealthCheck))
    @given(st.sampled_from(WALLS), st.lists(st.tuples(st.sampled_from(WALLS), CALLS), min_size=20, max_size=40))
    def check(watched, middle):
        script = [(wall, call) for call in OPENING for wall in WALLS] + middle + [(watched, call) for call in CLOSING]
        with copy_of(home) as shared, copy_of(home) as alone:
            for each in [shared, alone] if watched == WALLS[0] else [shared]:
                store(each, "The kiln roof leaks, says Ben.", ref="mail:leak@test.example")
            together = [seen for seen in play(shared, secrets, script) if seen[0] == watched]
            assert together == play(alone, secrets, [step for step in script if step[0] == watched])

    check()


@pytest.mark.parametrize("operation", ["recall/get", "notes/show", "notes/markdown", "notes/adopt", "notes/delete"])
def test_a_ref_behind_another_wall_is_as_missing_as_one_never_used(home, operation):
    callers = [calling(home, new_key(home, *SCOPES, owner=owner), user) for owner, user in WALLS]
    refs = [call("remember", text="kiln")["note"]["ref"] for call in callers]
    (field,) = required(operation)
    for call, own in zip(callers, refs, strict=True):
        answers = {re.sub(r"\d", "", outcome(call, operation, {field: ref})) for ref in {*refs, "claim:9"} - {own}}
        assert [each.split(":")[0] for each in answers] == ["not_found"]


@pytest.mark.parametrize(
    ("scopes", "owner", "user"), [(["remember"], "me", None), (SCOPES, "bea", None), (SCOPES, "me", "guest")]
)
def test_mail_and_what_comes_of_it_need_the_home_owners_read_scope(home, scopes, owner, user):
    mail = store(home, "The kiln roof leaks.")
    with page_files.correcting(home):
        corrections.add_claim(home, catalogue.find(home, catalogue.GLOSSARY), "A kiln is an oven")
    (correction,) = claims.current(home)
    assert len(agent(home, "read")("recall/search", query="kiln")) == 2

    call = calling(home, new_key(home, *scopes, owner=owner), user)
    assert call("recall/search", query="kiln") == call("recall/search", query="", since="2020-01-01") == []
    with pytest.raises(NotFound):
        call("recall/get", ref=f"claim:{correction.id}")
    for operation, arguments in [
        ("recall/get", {"ref": mail.ref}),
        ("recall/get", {"ref": "mail:never@test.example"}),
        ("recall/search", {"query": "kiln", "person": "ben"}),
        ("recall/search", {"query": "kiln", "source": "mail"}),
        *((name, dict.fromkeys(required(name), "kiln")) for name in OF_MAIL),
    ]:
        with pytest.raises(Forbidden):
            call(operation, **arguments)


@pytest.mark.parametrize("operation", OPERATIONS)
def test_each_operation_checks_its_own_scope_and_its_key(home, operation):
    lacking = {"read": ["export"], "mail": ["remember"], "write": ["read", "correct"], "adopt": ["read", "remember"]}
    fitting = {"id": "1" if operation == "recall/draft" else 1, "kind": "goal"}
    arguments = {name: fitting.get(name, "scratch") for name in required(operation)}
    with pytest.raises(Forbidden, match="scope"):
        agent(home, *lacking[OPERATIONS[operation].need])(operation, **arguments)
    with pytest.raises(UnknownKey):
        calling(home, "wrong")(operation, **arguments)


def test_the_owners_commands_and_files_show_nothing_of_another_wall(home, steward):
    note = agent(home, owner="bea")("remember", text="The zebrafish tank is blue", name="tank")["note"]
    printed = [
        steward("notes"),
        steward("search", "zebrafish"),
        steward("get", note["ref"], code=2),
        steward("memory", "correct", f"c{note['id']}", "words", code=2),
        steward("today"),
    ]
    page_files.refresh(home)
    assert "tank" not in "".join([each.output for each in printed] + [p.read_text() for p in home.memory.rglob("*.md")])
