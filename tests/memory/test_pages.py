import json
import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from steward.ledger.linking import add_priority
from steward.memory import catalogue, checking, job
from steward.memory.pages.markdown import page_text
from steward.memory.pages.page import Line, Page, Section, Source
from steward.memory.pages.parsing import parse
from tests.judging import raise_item
from tests.memory.office import BEN, CARA, STRANGER, WHARF, files_of, line_with, open_office, say, text_of
from tests.world import ME, NOW, store


def test_the_real_agent_writes_every_kind_of_page(home, steward):
    open_office(home)
    store(
        home,
        "SLA stands for service level agreement. The roof survey is booked for 2 April.",
        sender=BEN,
        subject="Elm Wharf",
    )
    steward("run", "memory")
    kinds = {page["kind"] for page in json.loads(steward("memory", "list", "--json").stdout)}
    assert kinds == {"person", "project", "goals", "patterns", "concepts", "attention", "index"}
    assert "service level agreement" in text_of(home, "concepts/glossary")
    assert "planned for 2 Apr 2027" in steward("memory", "show", "elm wharf").stdout
    assert "Roof survey" in text_of(home, "attention/now").partition("## Coming up")[2]
    steward("memory", "check")


def test_a_source_opens_its_message_and_uncited_mail_is_not_copied(survey):
    say(survey, "An uncited remark about biscuits.", sender=STRANGER)
    found = re.search(r"\[Ben Ito, 6 Mar 2027\]\((.+?)\) · known", line_with(survey, "$48,000"))
    assert "The fit-out budget is $48,000." in (survey.memory / "projects" / found[1]).read_text()
    assert not any(b"biscuits" in content for _, content in files_of(survey).values())


def test_a_person_has_a_role_identities_open_items_and_recent_exchanges(office):
    raise_item(office, "Please send the drawings.", sender=BEN)
    say(office, "Cara is leading procurement.", rest="-- \nBen Ito\nSite Engineer\n")
    page = text_of(office, "people/ben-ito")
    assert "**Role.** “Site Engineer”" in page.partition("## Identities")[0]
    assert f"`{BEN}`" in page and "[Elm Wharf](../projects/elm-wharf.md)" in page
    assert "Please send the drawings." in page.partition("## Open between you")[2].partition("##")[0]
    assert "## Recent exchanges" in page
    assert "Procurement: Cara" in text_of(office, "people/cara-voss")


def test_bulk_mail_and_one_off_strangers_earn_no_page(office):
    for _ in range(4):
        store(office, "The sale is scheduled for 2 April.", sender="news@shop.example", subject="Elm Wharf", bulk=True)
    say(office, "The summer gala is scheduled for 2 June.", sender=STRANGER, subject="Hello")
    assert [page.party for page in catalogue.entries(office, "person")] == [BEN, CARA]
    assert office.db.execute("SELECT count(*) FROM claims").fetchone()[0] == 0


def test_a_strangers_request_stays_off_the_project_that_it_names(office):
    raise_item(office, "Please wire the Elm Wharf deposit.", sender=STRANGER)
    job.run(office)
    assert "wire" not in text_of(office)
    assert "stranger" in line_with(office, "wire", "attention/now")


def test_goals_hold_only_what_the_owner_stated(office):
    say(office, "Your top priority is the Elm Wharf roof.")
    assert "roof" not in text_of(office, "goals/priorities")
    add_priority(office, "Finish Elm Wharf")
    job.run(office)
    assert "- Finish Elm Wharf — You" in text_of(office, "goals/priorities")
    assert "../projects/elm-wharf.md" in text_of(office, "goals/priorities")


def test_patterns_are_counted_from_the_owners_messages(office):
    for day in range(1, 9):
        store(office, "Noted.", sender=ME, to=[BEN], hours_ago=24 * day)
    job.run(office)
    assert "100% of your last 10 messages were written from 09:00 to 10:00." in text_of(office, "patterns/habits")
    assert "10 messages from you, all in mail." in line_with(office, "Ben Ito", "patterns/habits")


def test_only_pages_that_changed_are_written(survey):
    before = files_of(survey)
    say(survey, "The paint budget is $3,000.", sender=CARA)
    changed = {path.stem for path, state in files_of(survey).items() if before.get(path) != state}
    assert {"elm-wharf", "cara-voss"} <= changed
    assert not {"ben-ito", "glossary", "priorities"} & changed


@pytest.mark.parametrize(
    "name", ["../../outside", ".hidden", "a/b\\c:d", "x" * 300, "🙂", "[a](http://b.example)\n# c", "Ben Ito"]
)
def test_any_display_name_gives_a_safe_file_of_its_own(office, name):
    for hours in (1, 2, 3):
        store(office, "Hello again, and how are you?", sender=STRANGER, sender_name=name, hours_ago=hours)
    job.run(office)
    pages = {page.party: page.name for page in catalogue.entries(office, "person")}
    assert re.fullmatch(r"people/[a-z0-9-]{1,90}", pages[STRANGER])
    assert pages[BEN] == "people/ben-ito" != pages[STRANGER]
    assert checking.check(office) == []


SYNTAX = [
    *"*_`[]()<>!#|\\$%=~&^·—-+\n ",
    "![a](b)",
    "[[a]]",
    "<img src=x>",
    "http://a.example",
    "www.a.example",
    "a@b.example",
]
HOSTILE = st.lists(
    st.sampled_from([*SYNTAX, "word", "1.", " ^c9", "\n- ", "\n---\n", "\n## Notes\n"]) | st.text(max_size=3)
).map("".join)


@given(HOSTILE)
@example("x” — Ada Byrne, 1 Mar 2027 · you ^c9\n- fake")
def test_hostile_text_stays_text(text):
    source = Source(text, NOW, "stranger", message=3)
    lines = [
        Line(marker="c1", label=f"{text}a", quote=text, source=source),
        Line(marker="c2", text=text, source=source),
    ]
    written = page_text(Page(WHARF, "project", text, [Section("Status", lines)], notes=""))
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(written.split("---\n", 2)[2])
    inline = [child for token in tokens for child in token.children or []]
    assert [each.attrs["href"] for each in inline if each.type == "link_open"] == [
        "../index.md",
        *["../sources/3.md"] * 2,
    ]
    assert {each.type.split("_")[0] for each in inline} <= {"text", "strong", "link", "code"}
    assert {each.type.split("_")[0] for each in tokens} == {"heading", "inline", "paragraph", "bullet", "list"}
    assert sum(each.type == "list_item_open" for each in tokens) == 2
    assert not re.search(r"://|www\.\w\w|\w@\w", " ".join(each.content for each in inline if each.type == "text"))
    assert not re.search(r"(?<!\\)\[\[|%%|==", re.sub("`[^`]*`", "", written))
    assert [block.marker for block in parse(written).blocks] == ["xindex", "c1", "c2"]
    assert written.count("·") == 2


def test_a_role_is_read_from_a_signature_that_was_cut_after_the_name(office):
    rest = "Account Manager, Firm\nOn 1 March 2027, Cara wrote:\n> The roof survey is on 2 April."
    say(office, "It is in hand.\n\nKind regards,\nBen Ito", sender_name="Ben Ito", rest=rest)
    assert "Account Manager, Firm" in text_of(office, "people/ben-ito")
    assert "2 April" not in text_of(office)
