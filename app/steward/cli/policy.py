"""`steward policy`."""

import sys
from typing import TYPE_CHECKING

import click

from steward.base.errors import Refused, Untrusted
from steward.boundary import activity, withheld
from steward.boundary.disclosures import Disclosure, disclosures
from steward.cli.output import emit, json_option, one_line, say, warn, yes_option
from steward.evidence import messages
from steward.store import keys
from steward.store.home import Home

if TYPE_CHECKING:
    from steward_protocol.control import Review

_limit_option = click.option("--limit", type=click.IntRange(1, 10**9), default=30, show_default=True)


@click.group()
def policy() -> None:
    """Review and approve all that an agent can reach."""


@policy.command()
@click.option("--check", is_flag=True, help="Exit with 4 unless all is as you approved it.")
@json_option
def review(check: bool, as_json: bool) -> None:
    """Say who can reach what, and what has changed since approval."""
    from steward.boundary import policy as policies

    home = Home.open()
    now = policies.review(home)
    emit(_as_json(home, now), as_json, lambda _: _say_review(home, now))
    if check and (now.drift or not now.approved):
        sys.exit(Untrusted.exit_code)


@policy.command()
@yes_option
@click.option("--fingerprint", help="Approve without asking, but only the state that `review --json` gave this for.")
@json_option
def approve(yes: bool, fingerprint: str | None, as_json: bool) -> None:
    """Bind the policy, image, scopes and model as they are now.

    At a terminal, it shows the review and asks first.
    """
    from steward.boundary import policy as policies
    from steward.boundary.broker import running_broker

    home = Home.open()
    with running_broker(home):
        seen = policies.review(home)
        if not as_json:
            _say_review(home, seen, approving=True)
        if fingerprint is not None:
            policies.approve(home, seen.model_copy(update={"fingerprint": fingerprint}))
        elif not seen.approved:
            if sys.stdin.isatty() and not (yes or click.confirm("Approve this?", err=True)):
                raise Refused("Nothing was approved.")
            policies.approve(home, seen)
        done = "Nothing to approve." if seen.approved else "Approved. Any change stops egress until you approve again."
        emit(_as_json(home, policies.review(home)), as_json, lambda _: say(done, bold=True))


@policy.command()
@click.argument("name")
def allow(name: str) -> None:
    """Add an optional read of Outlook: attachments, calendar or folders."""
    from steward.boundary import optional_reads  # Loads pydantic.

    if optional_reads.allow(Home.open(), name.lower()):
        say("Added. Nothing is read until you approve the difference: `steward policy approve`.")
    else:
        say("The policy allows that already.")


@policy.command()
def edit() -> None:
    """Edit your own copy of the policy."""
    from steward.boundary import policy as policies

    home = Home.open()
    path = policies.own_copy(home)
    if sys.stdin.isatty():
        click.edit(filename=str(path))
        policies.effective_policy(home)
    say(f"Your policy is {path}. A change takes effect after `steward policy approve`.")


@policy.command()
@click.argument("names", nargs=-1, metavar="[SENDER_OR_CHANNEL]...")
@json_option
def withhold(names: tuple[str, ...], as_json: bool) -> None:
    """Never send a sender or channel to a model; or list those.

    Give an address, @domain, '#channel' or a Slack id. The built-in judge takes what is withheld.
    """
    home = Home.open()
    for mark in [withheld.parse_mark(name) for name in names]:
        withheld.withhold(home, mark)
        if not withheld.is_known(home, mark):
            warn(f"No stored message matches {mark.value} yet. Check the spelling.")
    emit(withheld.marks(home), as_json, _say_marks)


@policy.command()
@click.argument("name", metavar="SENDER_OR_CHANNEL")
@json_option
def release(name: str, as_json: bool) -> None:
    """Let a withheld sender or channel go to the model again."""
    home = Home.open()
    withheld.release(home, withheld.parse_mark(name))
    emit(withheld.marks(home), as_json, _say_marks)


@policy.command()
@click.argument("ref", required=False)
@_limit_option
@json_option
def sent(ref: str | None, limit: int, as_json: bool) -> None:
    """Show which messages went to which model endpoint."""
    home = Home.open()
    emit(disclosures(home, message=messages.get(home, ref).id if ref else None, limit=limit), as_json, _say_sent)


@policy.command()
@click.option("--denied", is_flag=True, help="Only requests that were denied.")
@_limit_option
@json_option
def log(denied: bool, limit: int, as_json: bool) -> None:
    """Show the broker's latest decisions, and tokens used."""
    home = Home.open()
    requests, tokens = activity.recent_requests(home, limit=limit, denied_only=denied), activity.tokens_used(home)
    emit({"requests": requests, "tokens": tokens}, as_json, lambda _: _say_log(requests, tokens))


def _as_json(home: Home, now: "Review") -> dict[str, object]:
    return {
        "approved": now.approved,
        "policy_digest": now.policy_file.policy.digest,
        **now.model_dump(mode="json"),
        "changes": now.drift,
        "withheld": withheld.marks(home),
        "keys": keys.working(home),
    }


def _say_review(home: Home, now: "Review", *, approving: bool = False) -> None:
    from steward.boundary.review_text import describe

    sections = describe(now, withheld.marks(home), keys.working(home))
    if approving and now.approved_at is None and not now.drift:
        del sections["Approval"]
    for heading, lines in sections.items():
        say(heading, bold=True)
        for line in lines:
            say("  " + line.replace("\n", " "), fg={"+": "green", "-": "red"}.get(line[0]))


def _say_marks(marks: list[withheld.Mark]) -> None:
    say("Never sent to a model: " + ", ".join(["bulk mail", *(mark.value for mark in marks)]))


def _say_sent(sent: list[Disclosure]) -> None:
    if not sent:
        say("No record of that going to a model.")
    heading = None
    for each in sent:
        if heading != (heading := f"{each.model} at {each.endpoint}"):
            say(heading, bold=True)
        say(f"  {each.last_at:%Y-%m-%d %H:%M}  {each.purpose:6}  {one_line(each.from_, 30):30}  {one_line(each.ref)}")


def _say_log(requests: list[activity.LoggedRequest], tokens: activity.TokensUsed) -> None:
    for each in requests:
        verdict = "allowed" if each.allowed else "DENIED"
        detail = f"{each.tokens:,} tokens" if each.tokens else each.rule or ""
        say(f"{each.at}  {each.role:9}  {each.service or '-':9}  {verdict:7}  {each.reason}  {detail}".rstrip())
    say(f"{'' if requests else 'No such requests. '}Tokens used today: {tokens.today:,}.")
