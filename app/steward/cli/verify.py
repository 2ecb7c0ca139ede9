"""`steward verify` and `steward audit`."""

import json
import sys
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from steward.base.as_json import plain
from steward.base.errors import BadInput, Untrusted
from steward.base.text import count
from steward.cli.output import emit, json_option, one_line, say, warn
from steward.store.audit import Event, check_chain, events
from steward.store.home import Home
from steward_protocol.files import write_atomically

if TYPE_CHECKING:
    from steward.jobs.sources.arrival import Arrival, Delivery
    from steward.jobs.sources.verification import SourceProof, Verification

_STATES = {
    "matches": ("the credential matches its pin", "green"),
    "refused": ("the credential is REFUSED", "red"),
    "unchecked": ("the credential could not be checked", "yellow"),
}


@click.command()
@click.argument("ref", required=False)
@click.option("--save", type=click.Path(dir_okay=False, path_type=Path), help="Also write the checkpoint to this file.")
@click.option(
    "--against",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Hold the audit trail to a checkpoint saved earlier.",
)
@json_option
def verify(ref: str | None, save: Path | None, against: Path | None, as_json: bool) -> None:
    """Prove the credentials, receipts and audit trail, or one message."""
    from steward.jobs.sources import arrival, verification

    home = Home.open()
    if ref is not None:
        if save or against:
            raise BadInput("--save and --against are about the whole audit trail. Leave out the ref.")
        traced = arrival.trace(home, ref.strip())
        emit(traced, as_json, _say_arrival)
        sys.exit(0 if traced.ok else Untrusted.exit_code)
    result = verification.verify(home, against=against)
    if save and result.checkpoint:
        write_atomically(save, json.dumps(plain(result.checkpoint)))
    emit(result, as_json, _say_verification)
    for problem in result.problems:
        warn(f"\n{problem}")
    sys.exit(result.exit_code)


def _row(label: str, value: object) -> None:
    say(f"  {label:12}{one_line(str(value), 400)}")


def _say_verification(result: "Verification") -> None:
    for source in result.sources:
        _say_source(source)
    if not result.sources:
        say("No source is connected, so there is no credential to check.")
    if boundary := result.boundary:
        say("Boundary", bold=True)
        _row("policy", f"{boundary.policy_digest} ({'approved' if boundary.approved else 'not approved'})")
        _row("image", f"{boundary.image_digest} ({boundary.runtime})" if boundary.image_digest else "none: no sandbox")
    say("Record", bold=True)
    receipts, chain = result.receipts, result.audit
    faults = len({*receipts.invalid, *receipts.missing})
    _row(
        "receipts",
        f"{receipts.kept:,} kept" + (f", {faults:,} FAULTY" if faults else ", all valid" * bool(receipts.kept)),
    )
    _row(
        "audit",
        f"BROKEN at event {chain.broken_at}" if chain.broken_at else f"{count(chain.length, 'event')}, unbroken",
    )
    for made in result.held_to:
        _row("matches", f"the checkpoint of {made.astimezone():%Y-%m-%d %H:%M}")
    _row("checkpoint", f"signed at event {chain.length:,}" if result.checkpoint else "NOT SIGNED")
    _row("public key", result.key or "unavailable")
    for key in receipts.keys:
        if key != result.key:
            _row("other key", f"{key} signed some receipts; expected only after a restore or a lost vault key")


def _say_source(source: "SourceProof") -> None:
    words, colour = _STATES[source.state]
    say(f"{source.name.title()}: {words}", fg=colour, bold=True)
    _row("profile", f"{source.profile}, pinned {source.pinned_at.astimezone():%Y-%m-%d}")
    _row("account", source.pinned.name)
    for part in ("client", "tenant", "user"):
        pinned, actual = getattr(source.pinned, part), getattr(source.actual, part, None)
        if pinned:
            _row(part, f"pinned {pinned}, actual {'the same' if actual == pinned else actual or 'unknown'}")
    _row("allowed", " ".join(sorted(scope.lower() for scope in source.allowed_scopes)))
    _row("actual", " ".join(source.actual.scopes if source.actual else ()) or "unknown")
    if source.channels:
        _row("channels", " ".join(f"#{name}" for name in source.channels))
    _row("in sync", f"as of {source.synced_at:%Y-%m-%d %H:%M}" if source.synced_at else "not yet")


def _say_arrival(arrival: "Arrival") -> None:
    say(one_line(arrival.ref, 1000) + ("" if arrival.state == "present" else f" ({arrival.state})"), bold=True)
    if not arrival.collected:
        say(f"Imported from {one_line(arrival.origin, 1000) or 'a file'}. Nothing vouches for a file's content.")
    elif not arrival.deliveries:
        say("It is marked as collected, but has NO RECEIPT. Find out who changed ledger.db.", fg="red")
    for delivery in arrival.deliveries:
        _say_delivery(delivery)


def _say_delivery(delivery: "Delivery") -> None:
    if not (receipt := delivery.receipt):
        say(f"Receipt {delivery.receipt_id} is gone or ALTERED. Find out who changed ledger.db.", fg="red")
        return
    say(f"{delivery.change.title()} {receipt.at.astimezone():%Y-%m-%d %H:%M}: receipt {delivery.receipt_id} is valid")
    _row("request", one_line(receipt.request, 100))
    _row("account", f"{receipt.account_name} ({receipt.account})")
    _row("scopes", " ".join(receipt.scopes))
    _row("policy", receipt.policy)
    _row("page", f"sha256:{receipt.body_sha256}, number {receipt.sequence:,}")
    _row("signed by", receipt.signed.key + ("" if receipt.key_is_current else " (NOT this broker's present key)"))


@click.command()
@click.option("--limit", type=click.IntRange(1, 2**31), default=200, show_default=True, help="How many of the newest.")
@click.option("--action", default="", help="Only actions that start with this, such as envelope_refused.")
@json_option
def audit(limit: int, action: str, as_json: bool) -> None:
    """Show what was decided and refused, and check the chain."""
    home = Home.open()
    emit(events(home, limit=limit, action=action)[::-1], as_json, _say_events)
    if (broken := check_chain(home).broken_at) is not None:
        raise Untrusted(
            f"The audit trail was altered at event {broken}. Something other than Steward has written to ledger.db: "
            "keep a copy, and restore an export that you trust."
        )


def _say_events(events: list[Event]) -> None:
    if not events:
        say("No such events.")
    for event in events:
        details = " ".join(f"{name}={value}" for name, value in event.details.items() if value is not None)
        at = datetime.fromisoformat(event.at).astimezone()
        say(f"{event.id:>6}  {at:%Y-%m-%d %H:%M:%S}  {event.action}  {details}")
