"""A mailbox that release 0.1 connected is read only as far as it was then, until the operator allows more."""

from steward.boundary import optional_reads
from steward.jobs.sources.cursors import Cursors
from steward.store.home import Home

UNREAD = "Folders beside the inbox, and under Archive and Sent Items, are not read, as before the upgrade."
STEP = "To read them, run `steward policy allow folders`, then `steward policy approve`."


def is_narrow(home: Home) -> bool:
    """The upgrade left the mark. It goes with the other cursors when the mailbox is disconnected."""
    return bool(Cursors(home, "outlook").get("reach", "")) and not optional_reads.is_allowed(home, "folders")


def first_notice(home: Home) -> str:
    """Empty once it has been given. `steward doctor` goes on saying it."""
    cursors = Cursors(home, "outlook")
    with home.transaction():
        if not is_narrow(home) or cursors.get("reach", "")["told"]:
            return ""
        cursors.update("reach", "", told=True)
    return f"{UNREAD} {STEP}"
