"""`steward audit`."""

from datetime import datetime

import click

from steward.base.errors import Untrusted
from steward.cli.output import emit, json_option, say
from steward.store.audit import Event, check_chain, events
from steward.store.home import Home


@click.command()
@click.option("--limit", type=click.IntRange(1, 2**31), default=200, show_default=True, help="How many of the newest.")
@click.option("--action", default="", help="Only actions that start with this, such as envelope_refused.")
@json_option
def audit(limit: int, action: str, as_json: bool) -> None:
    """Show what was decided and refused, and check the chain."""
    home = Home.open()
    emit(events(home, limit=limit, action=action)[::-1], as_json, _print)
    if (broken := check_chain(home).broken_at) is not None:
        raise Untrusted(
            f"The audit trail was altered at event {broken}. Something other than Steward has written to ledger.db: "
            "keep a copy, and restore an export that you trust."
        )


def _print(events: list[Event]) -> None:
    if not events:
        say("No such events.")
    for event in events:
        details = " ".join(f"{name}={value}" for name, value in event.details.items() if value is not None)
        at = datetime.fromisoformat(event.at).astimezone()
        say(f"{event.id:>6}  {at:%Y-%m-%d %H:%M:%S}  {event.action}  {details}")
