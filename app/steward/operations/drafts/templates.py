"""A draft's words when no model writes them."""

from datetime import date

from steward.evidence.message import StoredMessage
from steward.ledger.listing import Item
from steward_protocol.language.words import shortened

_QUOTE_CHARACTERS = 300


def template_text(item: Item, source: StoredMessage | None, today: date) -> str:
    """What was said, then where it stands. `source` is the message that raised the item, if the other party saw it."""
    if source and item.quote:
        who = "I" if source.own else "you"
        quote = shortened(item.quote, _QUOTE_CHARACTERS)
        opening = f"{_on(source.at.date(), today)} {who} wrote:\n> {quote}"
    else:
        opening = f"About this: {item.title}"
    return f"{opening}\n\n{_standing(item, today)}"


def invitation_text(item: Item, today: date) -> str:
    """It neither accepts nor declines: that is for the owner to say."""
    day = f" for {_day(item.occasion, today)}" if item.occasion else ""
    return f"Thank you for the invitation{day}. I will let you know shortly whether I can come."


def _standing(item: Item, today: date) -> str:
    is_late = item.due is not None and item.due < today
    if item.kind == "waiting":
        question = "Could you let me know where this stands?"
        if item.due is None:
            return question
        due = _day(item.due, today)
        return f"I was hoping to have it by {due}. {question}" if is_late else f"Is this still on track for {due}?"
    if is_late:
        return "Sorry that this is late. I am on it, and will get back to you shortly."
    when = "shortly" if item.due is None else "today" if item.due == today else f"by {_day(item.due, today)}"
    return f"{'I am on it' if item.kind == 'ask' else 'I have not forgotten'}, and will get back to you {when}."


def _on(day: date, today: date) -> str:
    return {0: "Earlier today", 1: "Yesterday"}.get((today - day).days) or f"On {_day(day, today)}"


def _day(day: date, today: date) -> str:
    if day == today:
        return "today"
    return f"{day:%A %-d %B}" if day.year == today.year else f"{day:%-d %B %Y}"
