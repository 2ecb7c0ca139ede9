"""`steward verify` and `steward audit`."""

import json
import sys
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click

from steward.base.as_json import plain
from steward.base.errors import BadInput, Refused, Untrusted
from steward.base.text import count
from steward.cli.output import emit, json_option, one_line, say, warn, yes_option
from steward.store.audit import Event, check_chain, events
from steward.store.home import Home
from steward_protocol.files import write_atomically

if TYPE_CHECKING:
    from steward.jobs.lifecycle.checking import CheckedExport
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
@click.option(
    "--export", type=click.Path(path_type=Path), metavar="DIR_OR_ZIP", help="Check this export offline, with no home."
)
@click.option("--key", help="With --export: the public key that must have signed it.")
@click.option("--accept", is_flag=True, help="Keep altered messages as they now are. They stay marked.")
@yes_option
@json_option
def verify(
    ref: str | None,
    save: Path | None,
    against: Path | None,
    export: Path | None,
    key: str | None,
    accept: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Prove the credentials and record, one message, or an export."""
    from steward.jobs.sources import arrival, verification

    if export or key is not None:
        if not export or key is None or ref is not None or save or accept:
            raise BadInput("--export and --key go together, and with no ref, --save or --accept.")
        from steward.jobs.lifecycle.checking import check_export  # It imports all that a restore does.

        checked = check_export(export, key, against)
        emit(checked, as_json, _say_export)
        _finish(checked.problems, 0 if checked.ok else Untrusted.exit_code)
    home = Home.open()
    if ref is not None:
        if save or against or accept:
            raise BadInput("--save, --against and --accept are about the whole audit trail. Leave out the ref.")
        traced = arrival.trace(home, ref.strip())
        emit(traced, as_json, _say_arrival)
        _finish(traced.problems, 0 if traced.ok else Untrusted.exit_code)
    if accept:
        _accept(home, yes)
    result = verification.verify(home, against=against)
    if save and result.checkpoint:
        write_atomically(save, json.dumps(plain(result.checkpoint)))
    emit(result, as_json, _say_verification)
    _finish(result.problems, result.exit_code)


def _accept(home: Home, yes: bool) -> None:
    from steward.jobs.sources import integrity

    if problems := integrity.check(home).problems:
        warn("\n".join(problems))
        if not (yes or (sys.stdin.isatty() and click.confirm("Accept them as they are now?", err=True))):
            raise Refused("Nothing was accepted. To accept without being asked, add --yes.")
        warn(f"Accepted {count(integrity.accept(home), 'record')}.")


def _finish(problems: list[str], exit_code: int) -> NoReturn:
    for problem in problems:
        warn(f"\n{problem}")
    sys.exit(exit_code)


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
    _say_record(result)
    _row("checkpoint", f"signed at event {result.audit.length:,}" if result.checkpoint else "NOT SIGNED")
    _say_keys(result)


def _say_export(result: "CheckedExport") -> None:
    words, colour = ("all holds", "green") if result.ok else ("FAULTY", "red")
    say(f"Export of {result.exported_at:%Y-%m-%d %H:%M}: {words}", fg=colour, bold=True)
    _row("files", f"{result.files:,}, as your key signed them")
    _say_record(result)
    if not result.collected:
        _row("messages", "not bound to their receipts: release 0.1 made this export")
    _say_keys(result)


def _say_record(result: "Verification | CheckedExport") -> None:
    say("Record", bold=True)
    receipts, chain = result.receipts, result.audit
    faults = len({*receipts.invalid, *receipts.missing})
    _row(
        "receipts",
        f"{receipts.kept:,} kept" + (f", {faults:,} FAULTY" if faults else ", all valid" * bool(receipts.kept)),
    )
    for kind, held in result.collected.items():
        if kind == "messages" or held.bound or held.faulty:
            _row(kind, held.summary)
    _row(
        "audit",
        f"BROKEN at event {chain.broken_at}" if chain.broken_at else f"{count(chain.length, 'event')}, unbroken",
    )
    for made in result.held_to:
        _row("matches", f"the checkpoint of {made.astimezone():%Y-%m-%d %H:%M}")


def _say_keys(result: "Verification | CheckedExport") -> None:
    _row("public key", result.key or "unavailable")
    for key in result.receipts.keys:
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
    for delivery in arrival.deliveries:
        _say_delivery(delivery)
    if arrival.history:
        say("Its content matches the audit trail" if arrival.ok else "What the audit trail holds")
    for line in arrival.history:
        say(f"  {one_line(line, 200)}")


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
