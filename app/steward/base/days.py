"""The end of a span of time, as people type it."""

from datetime import datetime

from steward.base.clock import parse_instant, parse_when
from steward.base.errors import BadInput


def end_of(text: str, now: datetime) -> datetime:
    """A day stands for all of it."""
    try:
        return parse_instant(text, end_of_day=True)
    except BadInput:
        moment = parse_when(text, now, past=True)
    is_day = moment == moment.replace(hour=0, minute=0, second=0, microsecond=0)
    return moment.replace(hour=23, minute=59, second=59, microsecond=999_999) if is_day else moment
