"""Which messages are work. Older ones are only evidence."""

from steward.base.clock import DAY
from steward.store.home import Home


def triage_since(home: Home) -> float:
    return home.now().timestamp() - home.settings.triage_days * DAY
