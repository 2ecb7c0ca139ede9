"""Notes' Markdown files follow the rows, and nothing that the owner types in one is lost."""

import pytest

from steward.memory import checking, page_files
from steward.memory.notes import files, job
from tests.callers import agent, calling


def edit(path, content):
    path.chmod(0o600)
    path.write_bytes(content)


def test_files_are_made_again_from_the_rows_and_the_owners_own_are_left(home):
    calling(home)("remember", text="words", name="kept")
    path, diary = files.path_of(home, "kept"), "---\ntype: note\n---\nmine"
    written = path.read_text()
    path.rename(path.with_name("stale.md"))
    path.with_name("diary.md").write_text(diary)
    job.run(home)
    assert {each.name: each.read_text() for each in path.parent.iterdir()} == {"kept.md": written, "diary.md": diary}
    assert job.run(home).summary == ""
    page_files.refresh(home)
    assert checking.check(home) == []


@pytest.mark.parametrize("next_comes", ["the job", "a new version", "a deletion", "an erasure"])
def test_an_edit_is_kept_and_named_until_the_owner_removes_it(home, next_comes):
    coder, path = agent(home), files.path_of(home, "ops/day")
    coder("remember", text="Deploy on Tuesdays", name="ops/day")
    edit(path, edited := path.read_bytes().replace(b"Tuesdays", b"Mondays"))
    {
        "the job": lambda: job.run(home),
        "a new version": lambda: coder("remember", text="Deploy on Fridays", name="ops/day"),
        "a deletion": lambda: coder("notes/delete", name="ops/day"),
        "an erasure": lambda: files.rewrite(home),
    }[next_comes]()
    (kept,) = path.parent.glob("edited/*")
    assert kept.read_bytes() == edited and "Mondays" not in path.read_text()
    (problem,) = job.run(home).problems
    assert str(kept) in problem and "--name ops/day " in problem
    kept.unlink()
    assert job.run(home).problems == []


def test_a_file_of_the_owners_under_a_notes_name_and_a_second_edit_are_both_kept(home):
    path = files.path_of(home, "diary")
    path.parent.mkdir(parents=True)
    path.write_text("first")
    calling(home)("remember", text="words", name="diary")
    edit(path, b"second")
    assert len(job.run(home).problems) == 2
    assert sorted(each.read_text() for each in path.parent.glob("edited/*")) == ["first", "second"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_saving_a_file_unchanged_is_no_edit(home, encoding):
    calling(home)("remember", text="Café at nine", name="cafe")
    path = files.path_of(home, "cafe")
    edit(path, path.read_text().rstrip().replace("\n", "\r\n").encode(encoding))
    calling(home)("remember", text="Café at ten", name="cafe")
    assert job.run(home).problems == []


def test_the_job_renders_only_the_notes_whose_files_fell_behind(home, monkeypatch):
    owner, coder, rendered, render = calling(home), agent(home), [], files.markdown
    owner("remember", text="words", name="quiet")
    monkeypatch.setattr(files, "write", lambda *_: None)  # As if killed between the rows and the file.
    monkeypatch.setattr(files, "markdown", lambda *given, name: rendered.append(name) or render(*given, name=name))
    for change in (
        lambda: coder("remember", text="one", name="busy"),
        lambda: coder("remember", text="two", name="busy"),
        lambda: owner("notes/adopt", name="busy"),
        lambda: coder("notes/question", name="busy", text="Why?"),
        lambda: coder("notes/resolve", id=1, reason="Because"),
        lambda: coder("notes/reopen", id=1, reason="Not so"),
        lambda: owner("notes/delete", name="busy"),
    ):
        change()
        job.run(home)
        job.run(home)
        assert rendered == ["busy"]
        rendered.clear()
