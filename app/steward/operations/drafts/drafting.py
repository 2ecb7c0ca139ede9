"""Putting a draft together. Its recipient comes from the ledger, never from a model or a message's text."""

import re
from dataclasses import dataclass
from typing import Literal

from steward.base.errors import StewardError
from steward.boundary.proposals.routing import load_routing
from steward.evidence import messages
from steward.evidence.message import StoredMessage
from steward.evidence.owner.identity import load_owner
from steward.ledger.invitations import is_invitation
from steward.ledger.listing import Item, get_item
from steward.operations.drafts.mailto import mailto_link
from steward.operations.drafts.model import model_text
from steward.operations.drafts.templates import invitation_text, template_text
from steward.operations.originals import original_link
from steward.store.caller import Caller
from steward.store.home import Home

_LATEST_MESSAGES = 4
_REPLY_MARK = re.compile(r"re\s*:", re.IGNORECASE)


@dataclass(frozen=True)
class Draft:
    to: str
    """The other party's address or Slack id. Empty for an item that has none."""
    to_name: str
    subject: str
    body: str
    mailto: str | None
    """None when there is no mail address to write to."""
    original: str | None
    """The address of the item's message in Outlook or Slack."""
    written_by: Literal["template", "model"]
    warnings: list[str]


def draft(home: Home, item_id: str, *, template: bool = False) -> Draft:
    """The model words it if one is connected and may see the item's messages, unless `template` is set."""
    item = get_item(home, item_id)
    source = messages.find(home, item.sources[0]) if item.sources else None
    shared = _shared_messages(home, item, source) if source else []
    seen_source = source if source in shared else None
    warnings = _warnings(item, source)
    text = ""
    routing = load_routing(home)
    if not template and seen_source and routing.may_see("model", seen_source):
        try:
            text = model_text(home, item, [each for each in shared if routing.may_see("model", each)])
        except StewardError as error:
            warnings.append(f"{error} This draft is from a template.")
    written_by: Literal["template", "model"] = "model" if text else "template"
    if not text and is_invitation(home, item.id):
        text = invitation_text(item, home.now().date())
    text = text or template_text(item, seen_source, home.now().date())

    to = item.counterparty or ""
    is_mail = "@" in to or not to
    body = f"{_greeting(item)}\n\n{text}\n\n{load_owner(home).name.split()[0]}" if is_mail else text
    answered = shared[-1] if seen_source and seen_source.venue == "mail" else None
    subject = _reply_subject(answered.subject) if answered and answered.subject else item.title
    mailto = mailto_link(to, subject, body, answered.ref.removeprefix("mail:") if answered else "")
    original = original_link(home, source) if source else None
    return Draft(to, item.counterparty_name, subject, body, mailto, original, written_by, warnings)


def draft_for_agent(home: Home, caller: Caller, *, id: str) -> Draft:
    """The reply or the chaser for an item of `today`, for the owner to send. Nothing is sent."""
    caller.require("mail")
    return draft(home, id)


def _shared_messages(home: Home, item: Item, source: StoredMessage) -> list[StoredMessage]:
    """Of the item's message and the latest that follow it, those that passed between the owner and the other party."""
    later = home.db.execute(
        "SELECT * FROM messages WHERE conversation = ? AND at > ? AND (venue != 'channel' OR parent IN (?, ?)) "
        "AND (own OR sender = ?) ORDER BY at DESC LIMIT ?",
        (source.conversation, source.at.timestamp(), source.ref, source.parent, item.counterparty, _LATEST_MESSAGES),
    )
    return [
        each
        for each in (source, *reversed([messages.from_row(row) for row in later]))
        if each.state == "present" and item.counterparty in (each.sender, *(party.id for party in each.addressees))
    ]


def _warnings(item: Item, source: StoredMessage | None) -> list[str]:
    warnings = []
    if not item.counterparty:
        warnings.append(f"This item has nobody to write to. `steward edit {item.id} --person NAME` sets someone.")
    if source and source.dmarc_failed and source.sender == item.counterparty:
        warnings.append("The sender of this mail may be forged. Check the address before you answer.")
    if item.status in ("done", "ignored"):
        warnings.append(f"This item is already {item.status}.")
    return warnings


def _greeting(item: Item) -> str:
    first_name = next(iter(item.counterparty_name.split()), "")
    return f"Hi {first_name}," if first_name.replace("-", "").isalpha() else "Hello,"


def _reply_subject(subject: str) -> str:
    return subject if _REPLY_MARK.match(subject) else f"Re: {subject}"
