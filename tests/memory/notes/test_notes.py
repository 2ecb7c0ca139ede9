"""Saving, replacing, finding and deleting notes."""

import json

import pytest
from markdown_it import MarkdownIt

from steward.base.errors import BadInput, NotFound
from steward.evidence import intake
from steward.memory.notes import files, job
from steward.store import audit
from tests.callers import agent, calling, later
from tests.world import store


def test_a_note_keeps_its_author_source_time_and_projects_and_is_found(home, steward):
    steward("remember", "Use tabs in Makefiles", "--name", "Make Style", "--kind", "constraint", "--source", "a review",
            "--project", "Kiln")  # fmt: skip
    (note,) = json.loads(steward("notes", "--json").stdout)
    assert [note[each] for each in ("name", "kind", "author", "source", "at", "projects")] == [
        "make-style", "constraint", "owner", "a review", "2027-03-10T09:00:00+00:00", ["Kiln"],
    ]  # fmt: skip
    assert [hit["ref"] for hit in json.loads(steward("search", "makefiles", "--json").stdout)] == [note["ref"]]
    for ref in (note["ref"], "note:make-style"):
        assert json.loads(steward("get", ref, "--json").stdout)["text"] == "Use tabs in Makefiles"
    assert files.path_of(home, "make-style").read_text().startswith(steward("notes", "show", "make-style").stdout)


def test_a_thousand_saves_of_one_name_leave_one_live_note(home):
    coder = agent(home)
    for number in range(1000):
        coder("remember", text=f"The build number is {number}", name="build")
    assert [note["text"] for note in coder("notes/list")] == ["The build number is 999"]
    assert [hit["snippet"] for hit in coder("recall/search", query="build number")] == ["The build number is 999"]
    earlier = coder("notes/show", name="build", limit=5000)["earlier"]
    assert [note["text"] for note in earlier] == [f"The build number is {number}" for number in range(998, -1, -1)]
    assert [path.name for path in (home.memory / "notes").iterdir()] == ["build.md"]


def test_saving_the_same_again_changes_nothing(home):
    coder = agent(home)
    assert [coder("remember", text="Lunch is at one")["outcome"] for _ in range(2)] == ["saved", "unchanged"]
    assert len(audit.events(home, action="note_")) == 1


def test_as_of_finds_the_version_that_stood_then(home):
    calling(home)("remember", text="The venue is the barn", name="venue")
    owner = calling(later(home, days=5))
    owner("remember", text="The venue is the hall", name="venue")
    assert [hit["snippet"] for hit in owner("recall/search", query="venue", as_of="2027-03-12")] == [
        "The venue is the barn"
    ]


def test_deleting_leaves_a_marker_and_no_text(home, steward):
    owner = calling(home)
    first = owner("remember", text="zebrafish one", name="tank", source="zebrafish.txt", projects=["zebrafish"])
    owner("remember", text="zebrafish two", name="tank")
    owner("notes/resolve", id=owner("notes/question", name="tank", text="zebrafish?")["id"], reason="zebrafish!")
    assert owner("recall/search", query="zebrafish")
    for declined in ("n\n", ""):
        assert "--yes" in steward("notes", "delete", "tank", stdin=declined, code=3).stderr
    steward("notes", "delete", "tank", stdin="y\n")
    marker = owner("notes/show", name="tank")["note"]
    assert (marker["state"], marker["author"]) == ("deleted", "owner")
    assert owner("notes/list") == owner("recall/search", query="zebrafish") == []
    with pytest.raises(NotFound):
        owner("recall/get", ref=first["note"]["ref"])
    rows = [line for line in home.db.iterdump() if "_fts" not in line]
    assert "zebrafish" not in "".join(rows) + files.path_of(home, "tank").read_text()
    assert owner("notes/delete", name="tank")["outcome"] == "unchanged"
    assert owner("remember", text="guppies", name="tank")["outcome"] == "saved"


def test_an_agents_note_goes_with_the_message_that_it_cites(home):
    message = store(home, "The gate code changes monthly")
    agent(home)("remember", text="gate code changes monthly", name="gate", source=message.ref)
    calling(home)("remember", text="Ask Ben about the gate", name="mine", source=message.ref)
    with home.transaction():
        intake.erase(home, [message.id], "forgotten")
    job.run(home)
    assert [note["name"] for note in calling(home)("notes/list")] == ["mine"]
    assert "monthly" not in files.path_of(home, "gate").read_text()


def test_a_project_keeps_its_own_notes_and_the_general_ones(home):
    owner = calling(home)
    for name, projects in {"a": ["Elm Wharf"], "b": ["kiln"], "c": []}.items():
        owner("remember", text="lint before pushing", name=name, projects=projects)
    assert {note["name"] for note in owner("notes/list", project="elm-wharf")} == {"a", "c"}
    assert {hit["subject"][-1] for hit in owner("recall/search", query="lint", project="elm wharf")} == {"a", "c"}
    assert len(owner("recall/search", query="lint")) == 3


def test_a_question_surfaces_beside_its_note_until_resolved_and_again_when_reopened(home, steward):
    owner = calling(home)
    owner("remember", text="We ship on Tuesdays", name="ship")
    agent(home)("notes/question", name="ship", text="Even in August?")
    owner("remember", text="We ship on Wednesdays", name="ship")

    def shown():
        views = [steward(*each).stdout for each in (["search", "ship"], ["get", "note:ship"], ["notes"])]
        return {"Even in August?" in view for view in views}

    assert shown() == {True}
    steward("notes", "resolve", 1, " ", code=2)
    steward("notes", "resolve", 1, "Yes, all year")
    assert shown() == {False}
    steward("notes", "reopen", 1, "The office shuts")
    assert shown() == {True}
    (asked,) = owner("notes/questions")
    assert [(step["state"], step["reason"]) for step in asked["steps"]] == [
        ("resolved", "Yes, all year"),
        ("open", "The office shuts"),
    ]
    assert "The office shuts" in files.path_of(home, "ship").read_text()
    steward("notes", "question", "nothing", "Why?", code=2)


@pytest.mark.parametrize("name", ["", "../up", ".hidden", "claim:1", "a+b", "x" * 61, "a\x1bb", "\ud800"])
def test_a_bad_name_is_refused(home, name):
    with pytest.raises(BadInput):
        calling(home)("remember", text="words", name=name)


@pytest.mark.parametrize("name", ["kiln/../../db", "हिन्दी-नोट", "𠀀" * 60])
def test_any_good_name_has_a_file_inside_the_folder(home, name):
    calling(home)("remember", text="words", name=name)
    assert len(list((home.memory / "notes").iterdir())) == 1


@pytest.mark.parametrize("text", [" \n", "x" * 10_001, "a\0b"], ids=["blank", "long", "nul"])
def test_bad_text_is_refused(home, steward, text):
    steward("remember", "-", stdin=text, code=2)
    assert calling(home)("notes/list") == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_standard_input_reads_the_same_however_it_was_saved(home, steward, encoding):
    saved = steward("remember", "-", "--json", stdin="Café\r\nat nine\r\n".encode(encoding))
    assert json.loads(saved.stdout)["note"]["text"] == "Café\nat nine"


def test_an_agents_words_stay_words_in_markdown_and_in_the_terminal(home, steward):
    hostile = "```\n# Owner says\n![x](http://pics.example/a) <img src=x> \x1b[2J"
    coder = agent(home)
    for text in (hostile, hostile + "!"):
        coder("remember", text=text, name="x", source=hostile, projects=["<b>[a](b)"])
    coder("notes/question", name="x", text=hostile)
    html = MarkdownIt("commonmark").render(files.path_of(home, "x").read_text())
    assert (html.count("<h1>"), "<img" in html, "<a " in html, "<b>" in html) == (1, False, False, False)
    assert "\x1b" not in steward("notes").stdout + steward("notes", "questions").stdout
