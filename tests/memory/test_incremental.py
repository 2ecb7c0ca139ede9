"""Pages follow a change: the same files as a full rebuild gives, for the work of the change alone."""

import random
from contextlib import suppress
from datetime import timedelta

import pytest

from steward.base.errors import BadInput, NotFound, Refused
from steward.evidence import intake
from steward.jobs.lifecycle import forgetting, targets
from steward.ledger import corrections, linking
from steward.ledger.listing import list_items
from steward.ledger.transitions import Change
from steward.memory import catalogue, claims, consolidation, job, page_files
from steward.memory.pages import outdated
from steward.memory.pages.material import Material
from steward.operations import memory
from tests.memory.office import BEN, CARA, STRANGER, WHARF, edit, files_of, later, say, text_of
from tests.world import ME, store

PEOPLE = [BEN, CARA, STRANGER, "ben.ito@home.example", "dev.rao@client.example", "ines.lund@firm.example"]
SUBJECTS = ["Elm Wharf", "Project Oak Yard", "Lunch"]
SAYINGS = [
    "The roof survey is scheduled for {day} March.",
    "The Project Oak Yard budget is ${day},000.",
    "The crane order is on hold.",
    "The crane order was approved.",
    "Cara is the site lead for Elm Wharf.",
    "Thanks for the notes, which I read on the train.",
    "Best,\n{name}\nSite Manager | +44 20 7946 00{day}",
]


def contents(home):
    return {path.relative_to(home.memory).as_posix(): content.decode() for path, (_, content) in files_of(home).items()}


def random_change(home, dice):
    person, other = dice.sample(PEOPLE, 2)
    name = person.partition("@")[0].replace(".", " ").title()
    mail = {"subject": dice.choice(SUBJECTS), "conversation": f"t{dice.randrange(6)}", "hours_ago": dice.uniform(0, 99)}
    text = dice.choice(SAYINGS).format(day=dice.randint(10, 28), name=name)
    page = dice.choice(catalogue.entries(home))
    claim = dice.choice([f"c{each.id}" for each in claims.current(home)] or ["c1"])
    item = dice.choice([each.id for each in list_items(home)] or ["1"])
    message, ref = dice.choice(home.db.execute("SELECT id, ref FROM messages WHERE state != 'forgotten'").fetchall())
    due = home.now().date() + timedelta(days=2)
    changes = [
        *[lambda: store(home, text, sender=person, sender_name=name, **mail)] * 9,
        *[lambda: store(home, text, sender=ME, to=[person], **mail)] * 6,
        lambda: corrections.add(home, f"Ring {name} about Elm Wharf", due=due, person=person),
        lambda: corrections.correct(home, [item], Change("done")),
        lambda: linking.add_priority(home, f"Finish {mail['subject']}", [person]),
        lambda: memory.correct_claim(home, claim, dice.choice([None, "It is settled."])),
        lambda: memory.add_claim(home, page.name, "Prefers mornings."),
        lambda: memory.rename(home, page.name, dice.choice(["Cara Voss", "Ash Court"])),
        lambda: memory.decide_identities(home, [(person, other)], same=dice.random() < 0.7),
        lambda: edit(home, "## Notes\n", "## Notes\n\nA note.\n", page.name),
        lambda: page_files.path_of(home, page.name).unlink(),
        lambda: intake.erase(home, [message], dice.choice(["cleared", "deleted"])),
        lambda: forgetting.forget(home, targets.by_ref(home, [ref])),
        lambda: forgetting.forget(home, targets.by_person(home, person)),
    ]
    with suppress(BadInput, NotFound, Refused):
        dice.choice(changes)()


@pytest.mark.parametrize("seed", range(3))
def test_after_any_changes_and_days_the_files_are_those_of_a_full_rebuild(survey, monkeypatch, seed):
    home, dice = survey, random.Random(seed)
    for _ in range(45):
        if dice.random() < 0.15:
            home = later(home, monkeypatch, (home.now() + timedelta(days=dice.choice([1, 3, 9]))).isoformat())
        else:
            random_change(home, dice)
        job.run(home)
        if dice.random() < 0.3:
            consolidation.run(home)
        incremental = contents(home)
        page_files.refresh(home, force=True)
        assert incremental == contents(home)


def test_a_new_mail_outdates_only_the_pages_that_show_it(survey):
    say(survey, "Thanks for the notes.", sender=CARA, subject="Notes")
    store(survey, "See you at noon, by the gate.", sender=BEN, subject="Lunch")
    page_files.bring_rows_up_to_date(survey)
    outdated.take_changes(survey)
    assert list(outdated.find(Material(survey))) == [catalogue.find(survey, BEN).name]


def test_reading_a_page_writes_nothing_and_tells_of_an_edit_that_waits(survey):
    edit(survey, "## Notes\n", "## Notes\n\nBring boots.\n")
    store(survey, "See you at noon.", sender=BEN)
    before = files_of(survey), survey.db.total_changes
    page, (notice,) = memory.show_page(survey, WHARF)
    assert (files_of(survey), survey.db.total_changes) == before
    assert not page.notes and "next run" in notice
    job.run(survey)
    assert memory.show_page(survey, WHARF)[0].notes == "Bring boots." and "Bring boots." in text_of(survey)


def test_the_fixed_pages_can_be_read_before_any_run(home):
    assert memory.show_page(home, "index")[0].title == "Memory"
    assert memory.show_page(home, "goals/priorities")[0].sections
    assert not home.memory.exists()
