"""Asking for jobs to run now. The service, or a `steward run` that is under way, notices within a second or two."""

import time
from datetime import datetime
from typing import Literal

from steward.base.clock import instant
from steward.store.home import Home

Request = Literal["intake", "judging"]


def request_intake(home: Home) -> None:
    """Read the sources, and then judge what is new."""
    _request(home, "intake")


def request_judging(home: Home) -> None:
    """Judge what has just been stored."""
    _request(home, "judging")


def requests(home: Home) -> dict[Request, datetime]:
    """When each was last asked for. A job that began later has met the request."""
    return {what: instant(at) for what, at in home.db.execute("SELECT what, at FROM job_requests")}


def _request(home: Home, what: Request) -> None:
    with home.transaction() as db:
        db.execute("INSERT OR REPLACE INTO job_requests VALUES (?, ?)", (what, time.time()))
