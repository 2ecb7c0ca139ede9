from datetime import date

import pytest

from steward.evidence.owner import priorities
from steward.ledger.linking import add_priority
from steward.memory import claims, job, page_files
from steward.memory.claim_text import day_named
from steward.store import audit
from tests.memory.office import CARA, WHARF, delete_line, edit, judged_by, later, line_with, say, standing, text_of

MINE = "Roof survey: planned for 23 Apr 2027."


def actions(home, action):
    return len(audit.events(home, action=action))


def correct_the_survey(home):
    edit(home, "planned for 16 Apr 2027", "planned for 23 Apr 2027")
    job.run(home)


def test_an_edited_line_is_an_audited_correction_that_older_mail_cannot_undo(survey):
    correct_the_survey(survey)
    say(survey, "The roof survey has moved to 19 April.", days_ago=2)
    assert standing(survey) == ["$48,000", MINE]
    assert "You, 10 Mar 2027 · you" in line_with(survey, MINE)
    assert actions(survey, "claim_corrected") == 1


def test_newer_mail_is_shown_beside_a_correction_not_over_it(survey, monkeypatch):
    correct_the_survey(survey)
    home = later(survey, monkeypatch, "2027-03-20T09:00Z")
    say(home, "The roof survey is booked for 23 April.", days_ago=-1)
    assert "disputed" not in text_of(home)
    say(home, "The roof survey has moved to 30 April.", days_ago=-2)
    assert standing(home) == ["$48,000", MINE, "2027-04-30"]


def test_a_deleted_line_stays_gone_with_its_history_until_there_is_news(survey):
    delete_line(survey, "16 April")
    job.run(survey)
    say(survey, "The roof survey is booked for 9 April.", days_ago=7, sender=CARA)
    assert standing(survey) == ["$48,000"] and "survey" not in text_of(survey)
    assert actions(survey, "claim_retracted") == 1
    say(survey, "The roof survey is booked for 7 May.", days_ago=-1)
    assert standing(survey) == ["$48,000", "2027-05-07"]


def test_deleting_one_side_settles_a_disagreement(survey):
    say(survey, "The fit-out budget is $52,000.", sender=CARA, days_ago=3)
    delete_line(survey, "$52,000")
    job.run(survey)
    assert standing(survey) == ["2027-04-16", "$48,000"] and "disputed" not in text_of(survey)


def test_deleting_a_line_of_history_leaves_the_claim(survey):
    delete_line(survey, "Was 2 Apr")
    job.run(survey)
    assert standing(survey) == ["2027-04-16", "$48,000"] and "2 April" not in text_of(survey)


def test_corrections_outlive_a_new_judge_that_names_things_differently(survey, monkeypatch):
    correct_the_survey(survey)
    delete_line(survey, "$48,000")
    job.run(survey)

    def other_judge(batch):
        (message,) = batch.messages
        claim = {"kind": "status", "topic": "news", "quote": message.text, "project": batch.projects[0].id}
        worth_noting = "$" in message.text or "16 April" in message.text
        return {"verdicts": [{"ref": message.ref, "claims": [claim] if worth_noting else []}]}

    assert judged_by(monkeypatch, other_judge) == []
    survey.db.execute("DELETE FROM progress")
    job.run(survey)
    assert standing(survey) == [MINE]


@pytest.mark.parametrize(
    ("change", "kept"),
    [
        (lambda line: f"{line} before tax", "before tax"),
        (lambda line: line.partition(" — ")[0].replace("48", "49"), "$49,000"),
        (
            lambda line: f"- See [the sheet](https://sheets.example/1) {line[line.index('^') :]}",
            "https://sheets.example/1",
        ),
    ],
)
def test_an_edit_is_kept_wherever_in_the_line_it_is_made(survey, change, kept):
    line = line_with(survey, "$48,000")
    edit(survey, line, change(line))
    job.run(survey)
    assert kept in standing(survey)[-1] and len(standing(survey)) == 2
    assert actions(survey, "claim_corrected") == 1


def test_judging_again_keeps_the_ids_of_unchanged_claims(survey):
    before = text_of(survey)
    survey.db.execute("DELETE FROM progress")
    assert job.run(survey).counts["claims"] == 0
    assert text_of(survey) == before


def test_an_edit_is_kept_when_its_claim_was_judged_away_meanwhile(survey):
    edit(survey, "budget: $48,000", "budget: $49,000")
    survey.db.execute("DELETE FROM claims WHERE kind = 'amount'")
    job.run(survey)
    assert "$49,000" in standing(survey)[-1]


def test_a_claim_can_be_corrected_on_any_page_that_shows_it(survey):
    edit(survey, "planned for 16 Apr 2027", "planned for 23 Apr 2027", "people/ben-ito")
    job.run(survey)
    assert MINE in standing(survey)


def test_an_added_line_is_the_owners_and_can_be_changed_and_deleted(survey):
    edit(survey, "## Dates\n", "## Dates\n\n- Topping out is in June\n")
    job.run(survey)
    edit(survey, "in June", "in July")
    job.run(survey)
    assert [(each.kind, each.text) for each in claims.current(survey) if each.is_correction] == [
        ("date", "Topping out is in July")
    ]
    delete_line(survey, "Topping out")
    job.run(survey)
    assert "Topping out" not in text_of(survey)


def test_notes_properties_and_loose_text_are_kept_as_typed_even_if_the_file_is_lost(survey):
    notes = "Ask *Ben*  first.\n\n## Dates\n\n- [ ] [[my list]]\n\n```\n  ---\n```"
    edit(survey, "## Notes\n", f"## Notes\n\n{notes}\n")
    edit(survey, "## Amounts\n", "## My thoughts\n\n- Too _dear_.\n\n## Amounts\n")
    edit(survey, "type: project\n", "type: project\ntags:\n  - site\n")
    job.run(survey)
    page_files.path_of(survey, WHARF).unlink()
    job.run(survey)
    assert text_of(survey).endswith(f"## Notes\n\n{notes}\n\n## My thoughts\n\n- Too _dear_.\n")
    assert "tags:\n  - site\n---" in text_of(survey)
    assert standing(survey) == ["2027-04-16", "$48,000"]


def test_saving_an_old_copy_applies_its_edit_and_undoes_nothing_newer(survey, steward):
    old = text_of(survey)
    say(survey, "The crane permit is on hold.")
    steward("memory", "note", WHARF, "A newer note.")
    for _ in range(2):
        page_files.path_of(survey, WHARF).write_text(old.replace("16 Apr 2027", "23 Apr 2027") + "An older note.\n")
        job.run(survey)
    assert standing(survey) == ["$48,000", "on hold", MINE]
    assert text_of(survey).endswith("An older note.\n\nA newer note.\n")
    assert actions(survey, "claim_corrected") == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: "",
        lambda text: "\0" * len(text),
        lambda text: text[: text.index("## Dates")],
        lambda text: text[: text.index("moved to")],
        lambda text: text[: text.index("planned for")],
        lambda text: "# Elm Wharf\n\n## Notes\n",
        lambda text: text.replace("revision: r", "revision: ["),
    ],
)
def test_a_damaged_page_deletes_and_corrects_nothing(survey, damage):
    before = claims.select(survey, "1")
    page_files.path_of(survey, WHARF).write_text(damage(text_of(survey)))
    job.run(survey)
    assert claims.select(survey, "1") == before
    assert "$48,000" in text_of(survey)


def test_a_page_over_the_size_limit_is_left_alone_and_named(survey):
    edit(survey, "## Notes\n", "## Notes\n" + "long " * 500_000)
    say(survey, "The crane permit is on hold.")
    report = job.run(survey)
    assert report.exit_code == 1 and "elm-wharf.md is over the limit" in report.problems[0]
    assert text_of(survey).endswith("long ")


def test_a_worked_out_line_can_be_hidden_or_reworded(survey):
    delete_line(survey, "people/ben-ito.md")
    edit(
        survey,
        line_with(survey, "**Mail:**", "people/ben-ito").partition(" — ")[0],
        "- Work address only",
        "people/ben-ito",
    )
    say(survey, "More on Elm Wharf soon.")
    assert "people/ben-ito.md" not in text_of(survey)
    assert "- Work address only — You" in text_of(survey, "people/ben-ito")


def test_the_goals_page_edits_priorities(office):
    add_priority(office, "Finish the roof")
    add_priority(office, "Hire a surveyor")
    job.run(office)
    edit(office, "Finish the roof", "Finish the whole roof", "goals/priorities")
    delete_line(office, "Hire a surveyor", "goals/priorities")
    edit(office, "## Priorities\n", "## Priorities\n- Renew the lease\n", "goals/priorities")
    job.run(office)
    assert {each.text for each in priorities.active(office)} == {"Finish the whole roof", "Renew the lease"}


def test_commands_do_what_edits_do_and_a_repeat_is_a_no_op(survey, steward):
    date, amount = (f"c{claim.id}" for claim in claims.current(survey, WHARF))
    for command in (
        ("correct", date, MINE),
        ("drop", amount),
        ("add", "Elm Wharf", "Gate code is with Ben"),
        ("note", WHARF, "Hm."),
    ):
        assert "already" not in steward("memory", *command).stdout
        assert "already" in steward("memory", *command).stdout
    assert standing(survey) == [MINE, "Gate code is with Ben"]
    assert MINE in text_of(survey) and "$48,000" not in text_of(survey)


@pytest.mark.parametrize(
    ("command", "told"),
    [
        (("drop", "c999"), "no claim c999"),
        (("drop", "budget"), "not a claim's id"),
        (("correct", "c1", " "), "Give 1 to"),
        (("show", "../ledger"), "no page"),
        (("rename", "index", "Home"), "not a project"),
    ],
)
def test_bad_input_is_explained(survey, steward, command, told):
    assert told in steward("memory", *command, code=2).stderr


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("16 Apr 2027.", "2 Apr 2027.", "Roof survey: planned for 2 Apr 2027."),
        ("16 Apr 2027.", "~~16 Apr 2027~~ April 2nd.", "Roof survey: planned for April 2nd."),
        ("moved to 16 April", "moved to 2 April", "Roof survey: “The survey has moved to 2 April.”"),
    ],
)
def test_a_date_corrected_in_its_label_or_its_quote_is_still_coming_up(survey, old, new, shown):
    edit(survey, old, new)
    job.run(survey)
    (corrected,) = [claim for claim in claims.current(survey, WHARF) if claim.is_correction]
    assert (corrected.text, corrected.value) == (shown, "2027-04-02")
    assert f"^c{corrected.id}" in text_of(survey, "attention/now").partition("## Coming up")[2]


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("on 2027-04-23", "2027-04-23"),
        ("the 20th of December", "2026-12-20"),
        ("Sept 3, 2028", "2028-09-03"),
        ("2 April, not 9 April", "None"),
        ("31 April", "None"),
        ("3 marquees", "None"),
    ],
)
def test_the_owners_words_give_a_day_only_when_they_name_one(text, day):
    assert str(day_named(text, date(2027, 3, 10))) == day


def test_a_highlight_is_no_correction(survey):
    edit(survey, "**Fit-out budget: $48,000.**", "==**Fit-out budget: $48,000.**==")
    assert page_files.refresh(survey).corrections == 0


def test_a_deletion_counts_although_the_front_matter_was_removed(survey):
    delete_line(survey, "16 April")
    page_files.path_of(survey, WHARF).write_text(text_of(survey).split("---\n", 2)[2])
    job.run(survey)
    assert standing(survey) == ["$48,000"]


def test_typing_over_the_placeholder_states_a_priority(survey):
    edit(survey, line_with(survey, "None yet", "goals/priorities"), "- Open on time ^xnone", "goals/priorities")
    job.run(survey)
    assert [each.text for each in priorities.active(survey)] == ["Open on time"]
