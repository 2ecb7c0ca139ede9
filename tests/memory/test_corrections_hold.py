"""Corrections do what the owner meant, and `undo` takes each one back."""

import pytest

from steward.base.errors import Refused
from steward.memory import catalogue, claims, job, page_files, projects
from steward.operations import memory as operations
from steward.operations.undo import undo
from tests.memory.office import BEN, CARA, WHARF, delete_line, edit, later, line_with, say, standing, text_of
from tests.world import store

HOME_ADDRESS = "b.ito@firm.example"


def marker(home, topic):
    return next(f"c{each.id}" for each in claims.current(home, WHARF) if topic in each.topic)


def pages(home):
    return {each.name: text_of(home, each.name) for each in catalogue.entries(home)}


def test_dropping_a_correction_brings_back_the_value_that_it_replaced(survey):
    operations.correct_claim(survey, marker(survey, "survey"), "23 April")
    operations.correct_claim(survey, marker(survey, "survey"), None)
    assert standing(survey) == ["2027-04-16", "$48,000"]
    assert "Was 2 Apr 2027" in text_of(survey)


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("the 5th", "2027-04-05"),
        ("the 30th", "2027-04-30"),
        ("1 April, not 16 April", "2027-04-01"),
        ("tomorrow", "2027-03-11"),
    ],
)
def test_a_corrected_date_keeps_its_label_and_its_day(survey, words, day):
    operations.correct_claim(survey, marker(survey, "survey"), words)
    assert claims.get(survey, int(marker(survey, "survey")[1:])).value == day
    assert "**Roof survey" in line_with(survey, words)
    assert (words in text_of(survey, catalogue.ATTENTION)) == (day <= "2027-04-09")


def test_editing_a_corrected_line_does_not_take_its_label_for_the_owners_words(survey):
    operations.correct_claim(survey, marker(survey, "survey"), "the 30th")
    edit(survey, "the 30th", "the 29th")
    job.run(survey)
    assert claims.current(survey, WHARF)[-1].text == "the 29th"
    assert claims.current(survey, WHARF)[-1].value == "2027-04-29"


OWN_LINKS = "See [[Site plan|the plan]], [the tender](https://files.example/a_b?x=1) and [my list](../mine.md)"


@pytest.mark.parametrize("on_the_page", [False, True])
def test_the_owners_links_stay_links(survey, on_the_page):
    if on_the_page:
        edit(survey, "## Amounts\n\n", f"## Amounts\n\n- {OWN_LINKS}\n")
    else:
        operations.add_claim(survey, WHARF, OWN_LINKS)
    job.run(survey)
    assert f"- {OWN_LINKS} — You" in text_of(survey)
    edit(survey, "See [[", "Read [[")
    job.run(survey)
    assert f"- Read{OWN_LINKS[3:]} — You" in text_of(survey)


@pytest.mark.parametrize("on_the_page", [False, True])
def test_a_senders_link_does_not_become_one_when_the_owner_keeps_its_words(office, on_the_page):
    say(office, "The roof survey is scheduled for 2 April [here](https://bad.example) [[there]].")
    if on_the_page:
        edit(office, "scheduled for 2 April", "scheduled for 3 April")
        job.run(office)
    else:
        operations.correct_claim(office, marker(office, "survey"), "3 April [here](https://bad.example) [[there]]")
    assert "[here](" not in line_with(office, "3 April") and "[[there" not in line_with(office, "3 April")


@pytest.mark.parametrize("order", [1, -1])
def test_separated_identities_take_their_own_notes_and_lines(office, order):
    store(office, "Hello from my other address.", sender=HOME_ADDRESS)
    say(office, "Hello.")
    for identity in (BEN, HOME_ADDRESS):
        operations.add_note(office, identity, f"A note on {identity}")
        operations.add_claim(office, identity, f"A fact on {identity}")
    operations.decide_identities(office, [(BEN, HOME_ADDRESS)], same=True)
    operations.decide_identities(office, [(BEN, HOME_ADDRESS)[::order]], same=False)
    for identity in (BEN, HOME_ADDRESS):
        page = catalogue.find(office, identity)
        assert (page.notes, standing(office, page.name)) == (f"A note on {identity}", [f"A fact on {identity}"])


CORRECTIONS = {
    "correct": lambda home: operations.correct_claim(home, marker(home, "survey"), "23 April"),
    "drop": lambda home: operations.correct_claim(home, marker(home, "survey"), None),
    "add": lambda home: operations.add_claim(home, WHARF, "Slate, not tile"),
    "note": lambda home: operations.add_note(home, WHARF, "Ask about the lift"),
    "hide": lambda home: operations.correct_line(home, BEN, "aorganisation", None),
    "project": lambda home: operations.add_project(home, "Tern"),
    "alias": lambda home: operations.add_alias(home, WHARF, "EW2"),
    "rename": lambda home: operations.rename(home, WHARF, "Linden Quay"),
    "rename a person": lambda home: operations.rename(home, BEN, "Benjamin"),
    "dismiss": lambda home: operations.dismiss_project(home, WHARF),
    "edit a page": lambda home: delete_line(home, "$48,000") or page_files.refresh(home),
}


@pytest.mark.parametrize("name", CORRECTIONS)
def test_undo_leaves_every_page_as_it_was(survey, name):
    before = pages(survey)
    CORRECTIONS[name](survey)
    assert pages(survey) != before
    assert undo(survey).correction
    job.run(survey)
    assert pages(survey) == before


def test_undo_parts_merged_projects_with_their_notes(survey):
    operations.add_project(survey, "Tern")
    operations.add_note(survey, WHARF, "Ask about the lift")
    before = pages(survey)
    operations.merge_projects(survey, WHARF, "Tern")
    undo(survey)
    assert pages(survey) == before
    assert projects.page_named(survey, "Elm Wharf").name == WHARF


def test_an_earlier_correction_of_the_same_notes_waits_for_the_later_one(survey):
    operations.add_note(survey, WHARF, "First")
    operations.add_note(survey, WHARF, "Second")
    with pytest.raises(Refused, match="corrected again"):
        undo(survey, 1)
    undo(survey)
    assert catalogue.find(survey, WHARF).notes == "First"


@pytest.mark.parametrize("report", ["The roof survey is done.", "The survey was cancelled.", "The survey went ahead."])
def test_a_report_settles_the_date_that_was_planned(survey, report):
    say(survey, report, sender=CARA)
    assert "2027-04-16" not in standing(survey)
    assert "Was planned for 16 Apr 2027" in text_of(survey)


def test_a_report_that_could_mean_either_of_two_plans_settles_neither(survey):
    say(survey, "The drain survey is scheduled for 20 April.", days_ago=2)
    say(survey, "The survey was cancelled.")
    assert {"2027-04-16", "2027-04-20"} <= set(standing(survey))


def test_a_correction_made_while_the_clock_was_behind_stands_alone(office, monkeypatch):
    say(office, "The fit-out budget is $48,000.")
    operations.correct_claim(later(office, monkeypatch, "2026-01-05"), marker(office, "budget"), "$50,000")
    say(office, "The roof survey is scheduled for 2 April.")
    assert [each.text for each in claims.current(office, WHARF) if "budget" in each.topic] == ["$50,000"]


def test_a_message_dated_in_the_future_does_not_outrank_todays(office):
    say(office, "The fit-out budget is $90,000.", days_ago=-365 * 72)
    say(office, "The fit-out budget is $48,000.", sender=CARA)
    assert standing(office) == ["$48,000"]
    operations.correct_claim(office, marker(office, "budget"), "$50,000")
    assert claims.current(office, WHARF)[0].said_at.year == 2027
