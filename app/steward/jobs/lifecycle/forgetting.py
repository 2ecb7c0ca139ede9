"""Forgetting: list what will be erased, erase it in one transaction, and report where the text is repeated."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from steward.base.errors import BadInput
from steward.base.files import read_edited
from steward.evidence import erased_quotes, intake, parties, sentence_keys
from steward.evidence.calendar import events
from steward.evidence.owner import priorities
from steward.evidence.phrases import phrases
from steward.jobs.lifecycle import scrubbing
from steward.jobs.lifecycle.targets import Target
from steward.jobs.sources.slack.people import drop_profiles
from steward.ledger import erasure
from steward.ledger.preferences.file import change_rules, read_preferences
from steward.memory import page_files
from steward.memory.pages import sources
from steward.store import audit, undo_log
from steward.store.home import Home

_MESSAGES = "(SELECT value FROM json_each(:messages))"
_PEOPLE = "(SELECT value FROM json_each(:people))"
_THEIR_PAGES = f"(SELECT name FROM pages WHERE party IN {_PEOPLE})"
_PAGES_OF_MESSAGES_ALONE = """
    SELECT name FROM pages WHERE kind IN ('person', 'project') AND notes || properties = ''
    AND name NOT IN (SELECT page FROM claims WHERE message IS NULL) AND id NOT IN (SELECT page FROM line_corrections)"""


@dataclass(frozen=True)
class Forgetting:
    messages: int
    items: int
    claims: int
    people: list[str]
    pages: list[str]
    preferences: list[str]
    histories: int
    hints: list[str]
    done: bool = False
    repeated_in: list[str] = field(default_factory=list)
    """Messages and files of others' or the owner's own writing that hold a whole forgotten sentence. They stay."""
    problems: list[str] = field(default_factory=list)
    events: int = 0
    """Those that were named. Others go with their messages and organisers."""

    @property
    def is_empty(self) -> bool:
        return not (self.messages or self.people or self.histories or self.events)


def plan(home: Home, target: Target) -> Forgetting:
    values = _values(target)
    claims = f"SELECT count(*) FROM claims WHERE message IN {_MESSAGES} OR page IN {_THEIR_PAGES}"
    subjects = {*target.people, *target.channels}
    return Forgetting(
        messages=len(target.messages),
        items=erasure.count_items(home, target.messages, target.people),
        claims=home.db.execute(claims, values).fetchone()[0],
        people=target.people,
        pages=[name for (name,) in home.db.execute(f"SELECT * FROM {_THEIR_PAGES}", values)],
        preferences=[str(rule) for rule in read_preferences(home).rules if rule.subject in subjects],
        histories=len(target.histories),
        hints=target.hints,
        events=len(target.events),
    )


def forget(home: Home, target: Target) -> Forgetting:
    """A running job pauses first, and an agent that has read the text gets no further lease."""
    with home.lock("jobs", "`steward forget`"), home.lock("pages"):
        page_files.read_edits(home)
        planned = plan(home, target)
        if planned.preferences:
            change_rules(home, drop_subjects=[*target.people, *target.channels])
        if not planned.is_empty:
            _erase(home, target)
        problems = scrubbing.finish(home)
    return replace(planned, done=True, repeated_in=list(_repetitions(home, target)), problems=problems)


def _erase(home: Home, target: Target) -> None:
    with home.transaction():
        erasure.remove_items(home, target.messages, target.people)
        intake.erase(home, target.messages, "forgotten")
        erased_quotes.drop_quoted_history(home, target.histories)
        events.forget(home, target.events)
        if target.people:
            events.remove_people(home, target.people)
            parties.remove(home, set(target.people))
            if target.kind == "person":
                parties.mark_forgotten(home, target.people)
            drop_profiles(home)
            priorities.remove_people(home, target.people)
            undo_log.remove_people(home, target.people)
        scrubbing.request(home)
        only = target.messages[0] if len(target.messages) == 1 else None
        audit.record(home, "forgotten", by=target.kind, messages=len(target.messages), message=only)


def _repetitions(home: Home, target: Target) -> Iterator[str]:
    if not (keys := sentence_keys.erased_keys(home, target.messages)):
        return
    repeating = {"messages": json.dumps(list(sentence_keys.holding(home, "said", keys)))}
    yield from (ref for (ref,) in home.db.execute(f"SELECT ref FROM messages WHERE id IN {_MESSAGES}", repeating))
    for path in _owners_files(home):
        try:
            if path.is_file() and not keys.isdisjoint(phrases(read_edited(path))):
                yield str(path)
        except BadInput:  # Too large or unreadable, so not a note.
            continue


def _owners_files(home: Home) -> list[Path]:
    """What the owner may have written in. Other pages, and the copies of sources, hold only what messages say."""
    made = {page_files.path_of(home, name) for (name,) in home.db.execute(_PAGES_OF_MESSAGES_ALONE)}
    made -= {page_files.path_of(home, name) for name in page_files.not_as_written(home)}
    copies = str(home.memory / sources.FOLDER)
    found = {
        Path(folder, name)
        for folder, _, names in os.walk(home.memory)
        for name in names
        if not (folder == copies and name[0].isdecimal() and name.endswith(".md"))
    }
    return sorted(found - made)


def _values(target: Target) -> dict[str, str]:
    return {"messages": json.dumps(target.messages), "people": json.dumps(target.people)}
