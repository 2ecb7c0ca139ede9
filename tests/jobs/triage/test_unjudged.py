"""What the built-in judge could not read is said when it comes, and does not stand in every brief."""

from steward.operations.brief.today import today
from steward.server.service.status import status
from steward_protocol.messages import MAX_TEXT
from tests.world import store

POLISH = "Dzień dobry, przesyłam zestawienie kosztów za ubiegły miesiąc oraz prognozę na kolejny kwartał."
LONG = "The river rose again in the night. " * (MAX_TEXT // 30)


def test_a_run_names_what_it_could_not_read_once(home, steward):
    foreign, long = store(home, POLISH, hours_ago=300), store(home, LONG, addressing="broadcast")
    output = steward("run", "triage").output
    assert f"language: 1 message (latest: {foreign.ref})" in output
    assert f"length: 1 message (latest: {long.ref})" in output
    store(home, "The gate is mended.")
    assert "latest:" not in steward("run", "triage").output
    assert status(home).unjudged == {"language": 1, "length": 1}
    assert today(home).warnings == []


def test_the_brief_names_the_past_weeks(home, steward):
    foreign, long = store(home, POLISH, hours_ago=100), store(home, LONG)
    steward("run", "triage")
    language, length = today(home).warnings
    assert foreign.ref in language and long.ref in length
