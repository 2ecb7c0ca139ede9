"""Search, get, ask and today, with their arguments as people and agents type them."""

from collections.abc import Callable, Iterable
from typing import Literal

from steward.base.clock import end_of, parse_when
from steward.operations.brief import today as brief
from steward.recall import records
from steward.recall.answers.answer import Answer
from steward.recall.filters import Filters
from steward.recall.records import Record
from steward.recall.searcher import Hit, Searcher
from steward.store.caller import Caller
from steward.store.home import Home


def search(
    home: Home,
    caller: Caller,
    searcher: Searcher,
    *,
    query: str,
    limit: int = 10,
    project: str | None = None,
    person: str | None = None,
    source: Literal["mail", "slack", "memory"] | None = None,
    since: str | None = None,
    until: str | None = None,
    as_of: str | None = None,
) -> list[Hit]:
    """Find notes, and mail and Slack if the key may read them, by words and meaning. Times: 2027-01-31, monday, 3d."""
    now = home.now()
    filters = Filters(
        caller=caller,
        project=(project or "").strip() or None,
        person=(person or "").strip() or None,
        source=source,
        since=parse_when(since, now, past=True) if since else None,
        until=end_of(until, now) if until else None,
        as_of=end_of(as_of, now) if as_of else None,
    )
    return searcher.search(query, filters, limit=limit)


def get(home: Home, caller: Caller, *, ref: str, attachment: str | None = None, from_page: int = 1) -> Record:
    """One message or note in full, by the `ref` that a result gave, or by note:NAME. `attachment` names one file."""
    return records.get(home, ref, caller, attachment=attachment, from_page=from_page)


def ask(
    home: Home,
    caller: Caller,
    searcher: Searcher,
    judge: Literal["builtin", "model"] | None = None,  # Not keyword-only, so other agents cannot choose it.
    *,
    question: str,
    as_of: str | None = None,
) -> Answer:
    """Answer a question from the owner's mail, Slack and confirmed notes, with quotes, or abstain."""
    # These load pydantic, which a search does not need.
    from steward.operations.about.asking import answer_with_summary
    from steward.recall.answers import asking

    caller.require("mail")
    if not as_of and (summary := answer_with_summary(home, question, use_model=judge != "builtin")):
        return summary
    return asking.ask(
        home, question, as_of=end_of(as_of, home.now()) if as_of else None, searcher=searcher, judge=judge
    )


def ask_each(
    home: Home,
    questions: Iterable[str],
    deliver: Callable[[Answer], object],
    *,
    as_of: str | None = None,
    judge: Literal["builtin", "model"] | None = None,
) -> None:
    """Many questions share one agent, which is why a summary among them is written without the model."""
    # These load pydantic, which a search does not need.
    from steward.operations.about.asking import answer_with_summary
    from steward.recall.answers import asking

    def summary(question: str) -> Answer | None:
        return None if as_of else answer_with_summary(home, question, use_model=False)

    until = end_of(as_of, home.now()) if as_of else None
    asking.ask_each(home, questions, deliver, as_of=until, judge=judge, first=summary)


def today(home: Home, caller: Caller, *, since: str | None = None) -> brief.Brief:
    """What needs the owner, what they promised, whom to chase, and what changed lately."""
    caller.require("mail")
    return brief.today(home, since)
