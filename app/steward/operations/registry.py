"""The operations that other agents may call. Their commands, API routes and MCP tools are made from this list."""

import inspect
import json
import sqlite3
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from steward.base.as_json import plain
from steward.base.errors import BadInput
from steward.memory import board, capabilities, scratch
from steward.memory.notes import files, listing, questions, saving
from steward.operations import recall
from steward.operations.about.composing import about_for_agent
from steward.operations.agenda import agenda_for_agent
from steward.operations.drafts.drafting import draft_for_agent
from steward.recall.searcher import Searcher
from steward.store.caller import Caller, Need
from steward.store.database import explain
from steward.store.home import Home
from steward.store.keys import authenticate

_MAX_ARGUMENT_BYTES = 1024 * 1024


@dataclass(frozen=True)
class Operation:
    """A function of a home and a caller. Its keyword-only parameters are its arguments, its docstring its help."""

    name: str
    need: Need
    function: Callable[..., object]

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    @cached_property
    def arguments(self) -> type[BaseModel]:
        fields: dict[str, Any] = {
            each.name: (each.annotation, ... if each.default is each.empty else each.default)
            for each in self.signature.parameters.values()
            if each.kind is each.KEYWORD_ONLY
        }
        title = f"{self.name.title().replace('/', '')}Arguments"
        return create_model(title, __config__=ConfigDict(extra="forbid"), **fields)

    def parse(self, untrusted_arguments: Mapping[str, object]) -> BaseModel:
        try:
            if len(json.dumps(untrusted_arguments, ensure_ascii=False).encode()) > _MAX_ARGUMENT_BYTES:
                raise BadInput(f"The arguments are over {_MAX_ARGUMENT_BYTES:,} bytes. Send less.")
            return self.arguments.model_validate(untrusted_arguments)
        except UnicodeEncodeError:
            raise BadInput("An argument holds half of a surrogate pair. Send plain UTF-8 text.") from None
        except ValidationError as error:
            faults = "; ".join(f"{str(each['loc'][0])[:40]}: {each['msg']}" for each in error.errors()[:3])
            raise BadInput(f"{faults}. The arguments are: {', '.join(self.arguments.model_fields)}.") from None

    def perform(self, home: Home, caller: Caller, searcher: Searcher, arguments: BaseModel) -> object:
        searching = [searcher] if "searcher" in self.signature.parameters else []
        return self.function(home, caller, *searching, **dict(arguments))


@dataclass(frozen=True)
class Identity:
    wall: str
    author: str
    operations: list[str]


def whoami(home: Home, caller: Caller) -> Identity:
    """Whose notes this key reaches, the name that it writes under, and the operations that it may use."""
    caller.require("read")
    return Identity(caller.wall, caller.author, [name for name, each in OPERATIONS.items() if caller.may(each.need)])


OPERATIONS = {
    each.name: each
    for each in (
        Operation("whoami", "read", whoami),
        Operation("recall/today", "mail", recall.today),
        Operation("recall/agenda", "mail", agenda_for_agent),
        Operation("recall/search", "read", recall.search),
        Operation("recall/get", "read", recall.get),
        Operation("recall/ask", "mail", recall.ask),
        Operation("recall/about", "mail", about_for_agent),
        Operation("recall/draft", "mail", draft_for_agent),
        Operation("remember", "write", saving.remember),
        Operation("notes/list", "read", listing.list_notes),
        Operation("notes/show", "read", listing.show),
        Operation("notes/markdown", "read", files.markdown),
        Operation("notes/delete", "write", saving.delete),
        Operation("notes/adopt", "adopt", saving.adopt),
        Operation("notes/question", "write", questions.open_question),
        Operation("notes/questions", "read", questions.list_questions),
        Operation("notes/resolve", "write", questions.resolve),
        Operation("notes/reopen", "write", questions.reopen),
        Operation("board/tasks", "read", board.tasks),
        Operation("board/read", "read", board.read),
        Operation("board/post", "write", board.post),
        Operation("board/claim", "write", board.claim),
        Operation("board/release", "write", board.release),
        Operation("board/resolve", "write", board.resolve),
        Operation("capabilities/list", "read", capabilities.list_capabilities),
        Operation("capabilities/enable", "write", capabilities.enable),
        Operation("capabilities/disable", "write", capabilities.disable),
        Operation("scratch/put", "write", scratch.put),
        Operation("scratch/get", "write", scratch.get),
        Operation("scratch/list", "write", scratch.list_scraps),
        Operation("scratch/delete", "write", scratch.delete),
    )
}


class LocalLink:
    """Calls the operations on this machine's home."""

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
