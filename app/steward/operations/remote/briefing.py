"""Ask and today, for a caller who may read mail."""

from steward.base.days import end_of
from steward.operations.brief import today as brief
from steward.recall.answers import asking
from steward.recall.answers.answer import Answer
from steward.recall.searcher import Searcher
from steward.store.caller import Caller
from steward.store.home import Home


def ask(home: Home, caller: Caller, searcher: Searcher, *, question: str, as_of: str | None = None) -> Answer:
    """Answer a question from the owner's mail, Slack and confirmed notes, with quotes, or abstain."""
    caller.require("mail")
    return asking.ask(home, question, as_of=end_of(as_of, home.now()) if as_of else None, searcher=searcher)


def today(home: Home, caller: Caller, *, since: str | None = None) -> brief.Brief:
    """What needs the owner, what they promised, whom to chase, and what changed lately."""
    caller.require("mail")
    return brief.today(home, since)
