import pytest

from tests.memory.office import builtin_judge, judged_by, open_office, say


@pytest.fixture
def office(home, monkeypatch):
    """A home with the Elm Wharf project and two known colleagues, judged by the built-in rules."""
    open_office(home)
    refusals = judged_by(monkeypatch, builtin_judge)
    yield home
    assert refusals == []


@pytest.fixture
def survey(office):
    """The office, after a survey was planned and then moved, and a budget set."""
    say(office, "The roof survey is scheduled for 2 April.", days_ago=9)
    say(office, "The survey has moved to 16 April.", days_ago=5)
    say(office, "The fit-out budget is $48,000.", days_ago=4)
    return office
