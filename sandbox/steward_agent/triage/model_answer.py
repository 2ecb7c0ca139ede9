"""The model's answer, checked an item at a time: the core refuses a whole envelope for one bad item."""

import difflib
import re
from datetime import date
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from steward_agent.language.sentences import sentences
from steward_agent.link import Unanswerable
from steward_agent.triage.model_view import View
from steward_protocol.base import Citation
from steward_protocol.messages import BatchMessage
from steward_protocol.quotes import holds_quote
from steward_protocol.standing import may_follow_up, may_raise
from steward_protocol.triage import (
    MAX_TITLE,
    Anchor,
    FollowUp,
    Kind,
    OpenItem,
    Raised,
    TriageBatch,
    TriageProposal,
    Verdict,
)

_MAX_QUOTE = 600
_NEAR_ENOUGH = 0.85
_MOST_LISTED = 24
_MOST_FOLLOW_UPS = 200
_FURTHEST_DUE_DAYS = 3650


def _none_if_invalid(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    try:
        return validate(value)
    except ValidationError:
        return None


def _valid_only(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    """One malformed entry is dropped. If all are, the model has misread the format, and that is an error."""
    kept = [each for each in value if _none_if_invalid([each], validate)] if isinstance(value, list) else []
    return validate(kept[:_MOST_LISTED] or value)


_OPTIONAL = WrapValidator(_none_if_invalid)
# For servers that enforce the schema: a small model that starts to repeat itself is stopped here.
_Alias = Annotated[str, Field(json_schema_extra={"maxLength": 4})]
_Words = Annotated[str, Field(json_schema_extra={"maxLength": 300})]


class _Shape(BaseModel):
    model_config = ConfigDict(json_schema_extra={"additionalProperties": False}, str_strip_whitespace=True)


class Item(_Shape):
    message: _Alias
    kind: Kind
    quote: _Words
    title: _Words
    due: Annotated[date | None, _OPTIONAL] = None
    to: Annotated[_Alias | None, _OPTIONAL] = None
    priority: Annotated[int | None, _OPTIONAL] = None


class Sequel(_Shape):
    raised_by: _Alias
    kind: Kind
    message: _Alias
    action: Literal["chase", "close"]
    quote: _Words
    due: Annotated[date | None, _OPTIONAL] = None


class Answer(_Shape):
    items: Annotated[list[Item], Field(max_length=_MOST_LISTED), WrapValidator(_valid_only)]
    follow_ups: Annotated[list[Sequel], Field(max_length=_MOST_LISTED), WrapValidator(_valid_only)] = Field(default=[])


class Findings:
    """What has been accepted so far for one batch, over one or more calls."""

    def __init__(self, batch: TriageBatch) -> None:
        self.batch = batch
        self._held = {message.ref: message for message in batch.messages}
        self._raised: dict[Anchor, Raised] = {}
        self._follow_ups: dict[tuple[Anchor, str], FollowUp] = {}
        self._counterparties = {
            item.anchor: item.counterparty.id if item.counterparty else None for item in batch.open_items
        }

    def open_items(self) -> list[OpenItem]:
        raised = [
            OpenItem(anchor=anchor, title=each.title, quote=each.quote, counterparty=None, due=each.due)
            for anchor, each in self._raised.items()
        ]
        return [*self.batch.open_items, *raised]

    def take(self, view: View, untrusted: Answer) -> None:
        """An answer with items, none of which quotes anything shown, fails: it must not pass for a quiet day."""
        quotes = [each.quote for each in untrusted.items]
        if quotes and not any(_found(message, quote) for quote in quotes for message in view.messages.values()):
            raise Unanswerable
        for item in untrusted.items:
            self._take_item(view, item)
        for sequel in untrusted.follow_ups:
            self._take_sequel(view, sequel)

    def proposal(self) -> TriageProposal:
        verdicts = [
            Verdict(ref=ref, raises=[each for anchor, each in self._raised.items() if anchor.ref == ref])
            for ref, message in self._held.items()
            if message.pending
        ]
        return TriageProposal(verdicts=verdicts, follow_ups=list(self._follow_ups.values())[:_MOST_FOLLOW_UPS])

    def _take_item(self, view: View, item: Item) -> None:
        message = view.messages.get(item.message)
        if message is None or not view.is_new(message) or not may_raise(message, item.kind):
            return
        anchor, quote = Anchor(ref=message.ref, kind=item.kind), _found(message, item.quote)
        if quote is None or anchor in self._counterparties:
            return
        named = None if item.kind == "ask" else view.parties.get((item.to or "").partition(" ")[0])
        self._raised[anchor] = Raised(
            kind=item.kind,
            title=" ".join((item.title.strip() or quote).split())[:MAX_TITLE],
            quote=quote,
            due=_plausible(item.due, message),
            counterparty=named,
            priority=item.priority if item.priority in {each.id for each in self.batch.priorities} else None,
        )
        self._counterparties[anchor] = named or next((each.id for each in message.addressees), None)

    def _take_sequel(self, view: View, sequel: Sequel) -> None:
        raiser, later = view.messages.get(sequel.raised_by), view.messages.get(sequel.message)
        if raiser is None or later is None or not (raiser.pending or later.pending):
            return
        anchor, quote = Anchor(ref=raiser.ref, kind=sequel.kind), _found(later, sequel.quote)
        if quote is None or anchor not in self._counterparties:
            return
        if may_follow_up(sequel.action, later, raiser, self._counterparties[anchor]):
            self._follow_ups[anchor, later.ref] = FollowUp(
                item=anchor,
                action=sequel.action,
                citation=Citation(ref=later.ref, quote=quote),
                due=_plausible(sequel.due, later) if sequel.action == "chase" else None,
            )


def _found(message: BatchMessage, untrusted_quote: str) -> str | None:
    """The message's own words for a quote. Models add marks of their own, elide the middle, and mend typos."""
    quote = " ".join(untrusted_quote.split())[:_MAX_QUOTE]
    trimmed = max(re.split(r"\.\.\.|…", quote), key=len).strip(" \"'“”‘’.,?!")
    if not trimmed:
        return None
    for reading in (quote, trimmed):
        if holds_quote(message.quotable, reading):
            return reading
    quotable = [each for each in sentences(message.text) if len(each) <= _MAX_QUOTE]
    nearest = difflib.get_close_matches(quote, quotable, n=1, cutoff=_NEAR_ENOUGH)
    return next((each for each in nearest if holds_quote(message.quotable, each)), None)


def _plausible(due: date | None, message: BatchMessage) -> date | None:
    fits = due and abs((due - message.at.date()).days) <= _FURTHEST_DUE_DAYS and 1970 <= due.year < 2200
    return due if fits else None
