"""What each browser has done lately, so that a form lands once and Undo outlasts a reload or a restart.

A session's actions are one file beside it. It holds digests, undo numbers and the page's own words, never a message's.
"""

import json
from dataclasses import astuple, dataclass, replace

from steward.server.web import sign_in
from steward.store import undo_log
from steward.store.home import Home
from steward_protocol.files import write_atomically

_KEPT = 200


@dataclass(frozen=True)
class Action:
    form: str
    """A digest of the form that was sent, with its one-time id."""
    said: str
    undo: int | None


def find(home: Home, session: str, form: str) -> Action | None:
    return next((each for each in _load(home, session) if each.form == form), None)


def record(home: Home, session: str, action: Action) -> None:
    _save(home, session, [*_load(home, session), action][-_KEPT:])


def latest_to_undo(home: Home, session: str) -> Action | None:
    done = _load(home, session)
    standing = undo_log.standing(home, (each.undo for each in done if each.undo))
    return next((each for each in reversed(done) if each.undo in standing), None)


def stop_offering(home: Home, session: str, undo: int) -> None:
    """For an action that can no longer be taken back, and would otherwise hide those before it."""
    _save(home, session, [replace(each, undo=None) if each.undo == undo else each for each in _load(home, session)])


def _load(home: Home, session: str) -> list[Action]:
    try:
        return [Action(*each) for each in json.loads(sign_in.actions_path(home, session).read_bytes())]
    except FileNotFoundError:
        return []


def _save(home: Home, session: str, done: list[Action]) -> None:
    write_atomically(sign_in.actions_path(home, session), json.dumps([astuple(each) for each in done]))
