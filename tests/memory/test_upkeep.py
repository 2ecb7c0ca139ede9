import json
import re
import shutil
import subprocess
import sys

import pytest

from steward.memory import claims, consolidation, job, page_files, repair
from steward.memory.ageing import MOST_OF_A_KIND
from tests.judging import raise_item
from tests.memory.office import BEN, WHARF, delete_line, edit, files_of, later, line_with, say, standing, text_of
from tests.world import store


def defects(steward, code=1):
    return {defect["kind"] for defect in json.loads(steward("memory", "check", "--json", code=code).stdout)}


def remove_a_source(home):
    (home.memory / re.search(r"sources/\d+\.md", text_of(home))[0]).unlink()


@pytest.mark.parametrize(
    ("plant", "kind"),
    [
        (lambda home: edit(home, "people/ben-ito.md", "people/nobody.md"), "broken_link"),
        (remove_a_source, "broken_link"),
        (lambda home: edit(home, re.search(" — .* known", line_with(home, "$48"))[0], ""), "unsourced_claim"),
        (lambda home: delete_line(home, "elm-wharf.md", "index"), "index_gap"),
        (lambda home: edit(home, "type: project", "type: person"), "bad_front_matter"),
        (lambda home: edit(home, "type: project", "type: [project"), "bad_front_matter"),
        (lambda home: edit(home, "---\n", ""), "bad_front_matter"),
        (lambda home: page_files.path_of(home, "patterns/habits").unlink(), "missing_page"),
    ],
)
def test_check_finds_a_planted_defect_and_repair_mends_it_without_changing_a_claim(survey, steward, plant, kind):
    before = claims.select(survey, "kind != 'page_note'")
    assert defects(steward, code=0) == set()
    plant(survey)
    assert kind in defects(steward)
    assert "Repaired" in repair.run(survey).summary
    assert defects(steward, code=0) == set()
    assert claims.select(survey, "kind != 'page_note'") == before


def test_a_claim_that_its_message_does_not_bear_out_is_found_and_removed(survey, steward):
    survey.db.execute("UPDATE claims SET quote = 'The budget is $1.' WHERE kind = 'amount'")
    assert defects(steward) == {"unsourced_claim"}
    steward("memory", "repair")
    assert standing(survey) == ["2027-04-16"]


def test_repair_names_and_leaves_what_is_the_owners(survey, steward):
    steward("memory", "note", WHARF, "See [plans](plans.md).")
    shutil.copy(page_files.path_of(survey, WHARF), survey.memory / "copy.md")
    (survey.memory / "mine.md").write_text("My own file.")
    assert "plans.md" in steward("memory", "repair", code=1).stderr
    assert defects(steward) == {"broken_link", "stray_copy"}
    assert (survey.memory / "mine.md").exists() and "plans.md" in text_of(survey)


def test_with_nothing_changed_no_job_starts_an_agent_or_writes(survey, monkeypatch):
    jobs = (job, repair, consolidation)
    for each in jobs:
        each.run(survey)
    monkeypatch.setattr(job, "work_through", None)
    before = files_of(survey), survey.db.total_changes
    assert [each.run(survey).summary for each in jobs] == ["", "", ""]
    assert (files_of(survey), survey.db.total_changes) == before


def test_review_flags_a_quiet_blocker_and_a_passed_date_then_archives_them(survey, monkeypatch, steward):
    say(survey, "The crane permit is on hold.")
    home = later(survey, monkeypatch, "2027-04-20T09:00Z")
    assert consolidation.run(home).counts == {"stale": 2, "archived": 0}
    assert "no news since" in line_with(home, "on hold")
    assert "not confirmed to have happened" in line_with(home, "16 April")
    home = later(survey, monkeypatch, "2027-09-01T09:00Z")
    assert consolidation.run(home).counts == {"stale": 0, "archived": 2}
    assert "on hold" not in text_of(home) and "2 older claims" in text_of(home)
    assert "on hold" in steward("memory", "show", WHARF, "--all").stdout


def test_word_that_it_happened_clears_a_passed_date(survey, monkeypatch):
    home = later(survey, monkeypatch, "2027-04-20T09:00Z")
    say(home, "The roof survey passed.", days_ago=-38)
    assert "not confirmed" not in text_of(home)


def test_compaction_bounds_a_page_and_keeps_every_open_commitment(office, steward):
    raise_item(office, "Please send the Elm Wharf drawings.", sender=BEN, hours_ago=500)
    job.run(office)
    steward("memory", "add", WHARF, "Slate, not tile", "--kind", "decision")
    for number in range(30):
        store(
            office,
            f"CR-{number} was approved. Visit VS-{number} is booked for 2 May.",
            sender=BEN,
            subject="Elm Wharf",
            hours_ago=30 - number,
        )
    job.run(office)
    page = text_of(office)
    assert page.count("was approved") == MOST_OF_A_KIND and "CR-29 " in page
    assert page.count("is booked") == 30 and "Slate, not tile" in page
    assert "Please send the Elm Wharf drawings." in page


def test_changes_can_be_read_without_heavy_libraries():
    program = "import sys, steward.memory.changes; print({'pydantic', 'jinja2', 'yaml'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
