from steward.ledger.linking import add_priority
from steward.memory import checking, job, projects
from tests.memory.office import BEN, CARA, STRANGER, WHARF, edit, say, standing, text_of
from tests.world import store


def found(home):
    job.run(home)
    return {project.name: project for project in projects.list_projects(home)}


def post(home, channel, text, times=1):
    for _ in range(times):
        store(home, text, sender=BEN, venue="channel", subject=channel, conversation=channel, addressing="broadcast")


def test_projects_come_from_channels_recurring_names_and_priorities(office):
    post(office, "billing-migration", "on it", times=10)
    post(office, "proj-kestrel", "on it", times=2)
    post(office, "random", "on it", times=20)
    for hours in (1, 2, 3):
        subject = "Cara Voss on Maple Court Plans"
        store(office, "Notes on Maple Court, with Cara Voss.", sender=BEN, subject=subject, hours_ago=hours)
        store(office, "News about Osprey soon.", sender=BEN, hours_ago=hours)
    assert set(found(office)) == {"Elm Wharf", "Billing Migration", "Kestrel", "Maple Court"}
    add_priority(office, "Ship Osprey")
    assert "Osprey" in found(office)


def test_a_stranger_can_neither_start_nor_rename_a_project(office):
    for _ in range(5):
        store(
            office,
            "Project Gold Rush is here. Elm Wharf is now called Gold Rush.",
            sender=STRANGER,
            subject="Gold Rush",
        )
    assert set(found(office)) == {"Elm Wharf"}


def test_a_first_word_or_another_spelling_is_an_alias_only_when_it_means_the_project(office):
    post(office, "granite-center", "granite is busy", times=10)
    post(office, "customer-portal", "a customer rang", times=10)
    post(office, "general", "one more customer rang", times=15)
    store(office, "Visiting Granite Centre today.", sender=BEN)
    everything = found(office)
    assert everything["Granite Center"].aliases == ("Granite", "Granite Centre")
    assert everything["Customer Portal"].aliases == ()


def test_a_project_found_later_collects_what_was_said_before(office, steward):
    say(office, "The tern kitchen refit is booked for 2 April.", subject="Hello")
    assert standing(office, "projects/other-matters") == ["2027-04-02"]
    steward("memory", "project", "Tern")
    job.run(office)
    assert (standing(office, "projects/tern"), standing(office, "projects/other-matters")) == (["2027-04-02"], [])


def test_a_colleague_can_announce_a_new_name(survey):
    say(survey, "Elm Wharf is now called Linden Quay.", sender=CARA, subject="Name")
    say(survey, "The roof survey has moved to 30 April.", subject="Linden Quay", days_ago=0)
    assert found(survey)["Linden Quay"].former_names == ("Elm Wharf",)
    assert standing(survey, "projects/linden-quay") == ["$48,000", "2027-04-30"]


def test_a_renamed_project_keeps_its_claims_notes_and_former_name(survey, steward):
    edit(survey, "## Notes\n", "## Notes\nMine.\n")
    steward("memory", "rename", "Elm Wharf", "Linden Quay")
    say(survey, "The roof survey has moved to 30 April.")
    page = text_of(survey, "projects/linden-quay")
    assert "**Formerly:** Elm Wharf" in page and "30 Apr 2027" in page and page.endswith("Mine.\n")
    assert not (survey.memory / f"{WHARF}.md").exists()
    assert checking.check(survey) == []


def test_editing_the_title_renames_a_project(survey):
    edit(survey, "# Elm Wharf", "# Linden Quay")
    assert set(found(survey)) == {"Linden Quay"}


def test_merged_projects_share_one_history_and_stay_merged(survey, steward):
    post(survey, "proj-roofing", "The roof survey has moved to 30 April.", times=2)
    job.run(survey)
    steward("memory", "note", "roofing", "From the other page.")
    assert "steward memory merge" in steward("memory", "rename", "roofing", "Elm Wharf", code=3).stderr
    steward("memory", "merge", "roofing", "elm wharf")
    post(survey, "proj-roofing", "more", times=3)
    assert set(found(survey)) == {"Elm Wharf"}
    assert standing(survey) == ["$48,000", "2027-04-30"] and "From the other page." in text_of(survey)


def test_a_dismissed_project_is_not_found_again(survey, steward):
    steward("memory", "dismiss", "Elm Wharf")
    store(survey, "More on Project Elm Wharf.", sender=BEN)
    assert found(survey) == {}
    assert "$48,000" in standing(survey, "projects/other-matters")
