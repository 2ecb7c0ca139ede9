"""One new mail costs the database the same work however much older mail there is."""

from steward.jobs.running import run_jobs
from tests.memory.office import BEN, builtin_judge, judged_by, open_office
from tests.world import ME, store


def steps_for_one_mail(home, thing):
    """In hundreds of SQLite's own instructions, which unlike time are the same on every run."""
    list(run_jobs(home))
    steps = []
    home.db.set_progress_handler(lambda: steps.append(1), 100)
    store(home, f"Could you send me the {thing} by Friday?", sender=BEN, subject="Keys")
    reports = dict(run_jobs(home))
    home.db.set_progress_handler(None, 0)
    assert reports["triage"].counts["judged"] == 1
    return len(steps)


def test_no_job_goes_through_older_mail_for_one_new_mail(home, monkeypatch):
    open_office(home)
    judged_by(monkeypatch, builtin_judge)
    few = steps_for_one_mail(home, "lease")
    with home.transaction():
        for number in range(1000):
            sender, to = (ME, ["old@client.example"]) if number % 3 else ("old@client.example", [])
            store(home, "Noted, with thanks.", sender=sender, to=to, subject="Elm Wharf", hours_ago=5000 + number)
    # Reading a thousand rows once takes 40 or more.
    assert steps_for_one_mail(home, "permit") < few + 30
