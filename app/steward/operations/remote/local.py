"""Calling the Steward on this machine."""

import sqlite3
from collections.abc import Mapping
from typing import Any

from steward.base.as_json import plain
from steward.operations.remote.operations import OPERATIONS
from steward.recall.searcher import Searcher
from steward.store.caller import Caller
from steward.store.database import explain
from steward.store.home import Home
from steward.store.keys import authenticate


class LocalLink:
    def __init__(
        self, home: Home, who: Caller | str, user: str | None = None, searcher: Searcher | None = None
    ) -> None:
        """`who` is a caller, or the secret of a key, which is checked at every call so that revoking it is instant."""
        self._home, self._who, self._user = home, who, user
        self._searcher = searcher or Searcher(home)

    def for_user(self, user: str | None) -> "LocalLink":
        return LocalLink(self._home, self._who, user, self._searcher)

    def call(self, operation: str, arguments: Mapping[str, object]) -> Any:
        chosen = OPERATIONS[operation]
        try:
            caller = self._who if isinstance(self._who, Caller) else Caller.of(authenticate(self._home, self._who))
            return plain(
                chosen.perform(self._home, caller.for_user(self._user), self._searcher, chosen.parse(arguments))
            )
        except sqlite3.Error as error:
            raise explain(error) from error
