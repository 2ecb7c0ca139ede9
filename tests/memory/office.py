"""A small office with one project, and short ways to read and edit its pages."""

import json

from steward.boundary.proposals.leases import Leases
from steward.memory import claims, job, page_files
from steward.store.home import Home
from steward_agent.memory import builtin
from steward_protocol.memory import MemoryBatch
from tests.world import ME, store

BEN, CARA, STRANGER = "ben.ito@firm.example", "cara.voss@firm.example", "sam.roe@elsewhere.example"
WHARF = "projects/elm-wharf"


def judged_by(monkeypatch, propose):
    """Have the memory job use `propose(batch)` in this process, through the real leases. Returns the refusals."""
    refusals = []

    def work_through(home, work, agent):
        leases = Leases(home, work, agent)
        while lease := leases.lease():
            proposal = propose(MemoryBatch.model_validate(lease.batch))
            if reason := leases.answer(lease.id, json.dumps({"version": 1, "proposal": proposal}).encode()):
                refusals.append(reason)
        return leases.outcome

    monkeypatch.setattr(job, "work_through", work_through)
    return refusals


def builtin_judge(batch):
    return builtin.propose(batch).model_dump(mode="json")


def open_office(home):
    store(home, "Good to have you both on Project Elm Wharf.", sender=ME, to=[BEN, CARA], hours_ago=24 * 60)
    store(home, "The drive for Project Elm Wharf has moved house.", sender=ME, to=[BEN, CARA], hours_ago=24 * 59)


def say(home, text, *, days_ago=1, sender=BEN, subject="Elm Wharf", **fields):
    """Store a mail about the project, and run the job."""
    message = store(home, text, sender=sender, subject=subject, hours_ago=24 * days_ago, **fields)
    job.run(home)
    return message


def standing(home, page=WHARF):
    return [(claim.message and claim.value) or claim.text for claim in claims.current(home, page)]


def text_of(home, page=WHARF):
    return page_files.path_of(home, page).read_text()


def line_with(home, words, page=WHARF):
    return next(line for line in text_of(home, page).splitlines() if words in line)


def edit(home, old, new, page=WHARF):
    text = text_of(home, page)
    assert old in text
    page_files.path_of(home, page).write_text(text.replace(old, new, 1))


def delete_line(home, words, page=WHARF):
    edit(home, line_with(home, words, page) + "\n", "", page)


def later(home, monkeypatch, when):
    monkeypatch.setenv("STEWARD_NOW", when)
    return Home.open(home.path)


def files_of(home):
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in home.memory.rglob("*") if path.is_file()}
