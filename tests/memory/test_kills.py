import signal
import subprocess
import sys

import pytest

from steward.memory import checking, job, page_files
from steward.store import audit
from tests.memory.office import BEN, WHARF, edit, standing, text_of
from tests.world import store

KILLED_RUN = """
import os, signal, sys
from steward.store.home import Home
from steward.memory import job, page_files

write = page_files.write_atomically

def dying(path, text):
    if path.stem != "elm-wharf" or sys.argv[1] == "after":
        write(path, text)
    if path.stem == "elm-wharf":
        os.kill(os.getpid(), signal.SIGKILL)

page_files.write_atomically = dying
job.run(Home.open())
"""


@pytest.mark.parametrize("moment", ["before", "after"])
def test_a_kill_around_the_page_write_loses_nothing_and_invents_no_correction(survey, moment):
    edit(survey, "16 Apr 2027", "23 Apr 2027")
    store(survey, "The crane permit is on hold.", sender=BEN, subject="Elm Wharf")
    assert subprocess.run([sys.executable, "-c", KILLED_RUN, moment]).returncode == -signal.SIGKILL
    assert "on hold" in standing(survey)
    assert ("on hold" in text_of(survey)) == (moment == "after")

    edit(survey, "## Notes\n", "## Notes\nTyped after the crash.\n")
    job.run(survey)
    assert standing(survey) == ["$48,000", "on hold", "Roof survey: planned for 23 Apr 2027."]
    assert "on hold" in text_of(survey) and text_of(survey).endswith("Typed after the crash.\n")
    corrections = [event.action for event in audit.events(survey) if event.action.startswith(("claim_", "line_"))]
    assert corrections == ["claim_corrected"]
    assert checking.check(survey) == []


def test_an_edit_saved_while_pages_are_being_written_is_not_overwritten(survey, monkeypatch):
    store(survey, "The crane permit is on hold.", sender=BEN, subject="Elm Wharf")
    render = page_files.page_text

    def while_the_owner_saves(page):
        if page.name == WHARF:
            edit(survey, "16 Apr 2027", "23 Apr 2027")
        return render(page)

    with monkeypatch.context() as patch:
        patch.setattr(page_files, "page_text", while_the_owner_saves)
        job.run(survey)
    job.run(survey)
    assert "23 Apr 2027" in text_of(survey) and "on hold" in text_of(survey)
