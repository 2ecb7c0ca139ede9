"""Requests a minute and tokens a day, counted on disk so that a second broker or a restart gains nothing."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from steward_broker.refusal import Refusal
from steward_broker.store import Store
from steward_protocol.policy import Service

_DAYS_KEPT = 400


@dataclass
class Spend:
    tokens: int


def count_request(store: Store, service: Service, most: int) -> None:
    with store.changing("rates") as rates:
        now = time.time()  # Under the lock: a time from before another request's would pass for a clock set back.
        started, count = rates.get(service, (now, 0))
        if not 0 <= now - started < 60:
            started, count = now, 0
        if count >= most:
            wait = int(started + 60 - now) + 1
            raise Refusal("rate_limit", f"The policy allows {most} requests a minute.", 429, retry_after=wait)
        rates[service] = (started, count + 1)


@contextmanager
def spending(store: Store, most_needed: int, daily_cap: int) -> Iterator[Spend]:
    """Reserve the worst case first, so that requests in flight cannot pass the cap together; then settle."""
    day = time.strftime("%Y-%m-%d")
    with store.changing("tokens") as days:
        if days.get(day, 0) + most_needed > daily_cap:
            raise Refusal("daily_cap", f"Today's cap of {daily_cap:,} tokens is reached.")
        days[day] = days.get(day, 0) + most_needed
        for old in sorted(days)[:-_DAYS_KEPT]:
            del days[old]
    spend = Spend(most_needed)
    try:
        yield spend
    finally:
        with store.changing("tokens") as days:
            days[day] = days.get(day, most_needed) + spend.tokens - most_needed
