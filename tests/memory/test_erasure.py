import pytest

from steward.evidence import intake
from steward.memory import checking, job, page_files, projects
from tests.memory.office import BEN, CARA, WHARF, delete_line, edit, files_of, say, standing, text_of
from tests.world import ME

TABLES = (
    "claims",
    "pages",
    "page_files",
    "page_revisions",
    "line_corrections",
    "project_names",
    "sightings",
    "memory_marks",
)
SECRET = "The zanzibar roof survey has moved to 20 April for Quixote Holdings."


def erase(home, messages, state="forgotten"):
    with home.transaction():
        intake.erase(home, [message.id for message in messages], state)


def in_tables(home):
    return str([tuple(row) for table in TABLES for row in home.db.execute(f"SELECT * FROM {table}")]).lower()


def in_files(home):
    return str(files_of(home)).lower()


@pytest.mark.parametrize("state", ["forgotten", "deleted"])
def test_erased_text_leaves_tables_and_pages_and_the_claim_before_it_stands_again(survey, state):
    message = say(survey, SECRET)
    assert "zanzibar" in in_tables(survey) and "zanzibar" in in_files(survey)
    erase(survey, [message], state)
    assert standing(survey) == ["2027-04-16", "$48,000"]
    assert "zanzibar" not in in_tables(survey) and "quixote" not in in_tables(survey)
    assert page_files.refresh(survey).corrections == 0
    assert "zanzibar" not in in_files(survey) and "quixote" not in in_files(survey)
    assert checking.check(survey) == []


@pytest.mark.parametrize("read_back_first", [True, False])
def test_a_correction_that_kept_the_messages_words_goes_with_it(survey, read_back_first):
    message = say(survey, SECRET)
    edit(survey, "to 20 April", "to 21 April")
    if read_back_first:
        job.run(survey)
    erase(survey, [message])
    page_files.refresh(survey)
    assert "zanzibar" not in in_tables(survey) + in_files(survey)


def test_a_deletion_still_holds_when_the_message_behind_it_is_erased(survey):
    message = say(survey, SECRET)
    delete_line(survey, "20 April")
    job.run(survey)
    erase(survey, [message])
    say(survey, "The roof survey is booked for 9 April.", days_ago=3)
    assert standing(survey) == ["$48,000"]
    assert "zanzibar" not in in_tables(survey) + in_files(survey)


def test_a_correction_in_the_owners_own_words_outlives_the_message(survey, steward):
    message = say(survey, SECRET)
    steward("memory", "correct", "c4", "Called off for now")
    erase(survey, [message])
    page_files.refresh(survey)
    assert standing(survey) == ["$48,000", "Called off for now"]
    assert "zanzibar" not in in_tables(survey) + in_files(survey)


def test_retention_keeps_the_quote_and_drops_the_rest_of_the_copy(office):
    message = say(office, "The fit-out budget is $48,000. Also, zanzibar.")
    erase(office, [message], "cleared")
    page_files.refresh(office)
    assert "$48,000" in text_of(office) and "$48,000" in text_of(office, f"sources/{message.id}")
    assert "zanzibar" not in in_files(office)
    assert checking.check(office) == []


def test_a_forgotten_person_loses_their_page_and_its_notes(office, steward):
    message = say(office, "The paint budget is $3,000.", sender=CARA)
    steward("memory", "note", CARA, "Prefers calls.")
    erase(office, [message])
    office.db.execute("DELETE FROM parties WHERE id = ?", (CARA,))
    page_files.refresh(office)
    assert "voss" not in in_tables(office) + in_files(office) and "prefers calls" not in in_files(office)


def test_a_project_goes_with_the_last_message_that_named_it(office):
    naming = [say(office, f"Project Zanzibar, part {n}.", sender=ME, to=[BEN], subject="Hello") for n in (1, 2)]
    assert len(projects.list_projects(office)) == 2
    erase(office, naming)
    page_files.refresh(office)
    assert [each.page for each in projects.list_projects(office)] == [WHARF]
    assert "zanzibar" not in in_tables(office) + in_files(office)
