"""A policy review as text for the owner."""

from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

from steward.boundary.withheld import Mark
from steward.store.keys import HOME_OWNER, Key, Scope
from steward_protocol.control import PinnedSource, Review
from steward_protocol.policy import Reads, is_loopback

_SOURCES = {"system": "the administrator's; it overrides yours", "user": "your own", "shipped": "as shipped"}
_OWN_REACH: dict[Scope, str] = {
    "read": "reads all your mail, Slack, items and memory",
    "correct": "changes your items, priorities and pages",
    "export": "takes a copy of everything",
    "remember": "reads and writes notes and the board",
}
_WALLED_REACH: dict[Scope, str] = {"read": "reads", "correct": "adopts", "remember": "writes"}


def describe_place(url: str) -> str:
    parts = urlsplit(url)
    if is_loopback(parts.hostname or ""):
        return "on this machine"
    return "off this machine" + ("" if parts.scheme == "https" else ", and NOT ENCRYPTED on the way")


def describe(review: Review, withheld: Sequence[Mark], keys: Sequence[Key] = ()) -> dict[str, list[str]]:
    """Lines under their headings."""
    collector = review.policy_file.policy.collector
    return {
        "Set-up": list(_set_up(review)),
        "The judge can reach": list(_model(review, withheld)),
        "The collector can reach": [
            *_source("Outlook", collector.graph, review.sources.get("outlook")),
            *_source("Slack", collector.slack, review.sources.get("slack")),
            "Everything else is denied. Credentials stay in the broker, which signs in for itself.",
        ],
        "Programs with an API key can reach": list(_keys(keys)),
        "Approval": list(_approval(review)),
    }


def _set_up(review: Review) -> Iterator[str]:
    policy_file, sandbox = review.policy_file, review.sandbox
    yield f"Policy: {policy_file.path} ({_SOURCES[policy_file.source]})"
    if sandbox.runtime != "none":
        yield f"Sandbox: {sandbox.runtime}, image {sandbox.image_digest}"
    elif policy_file.policy.allow_unsandboxed:
        yield "Sandbox: NONE. Agents run as you, and nothing but their own code keeps them to what follows."
    else:
        yield "Sandbox: none, so the model judge and the collector will not run. Run `steward sandbox build`."
    if sandbox.runtime != "none" and policy_file.policy.allow_unsandboxed:
        yield "The policy would also allow running with no sandbox, after a new approval."
    if sandbox.flags:
        yield f"Your own Podman flags, which may loosen it: {sandbox.flags}"


def _model(review: Review, withheld: Sequence[Mark]) -> Iterator[str]:
    limits, model = review.policy_file.policy.judge.inference, review.model
    if limits is None:
        yield "Nothing: the policy allows no model."
    elif model is None:
        yield "Nothing: no model is connected, and the built-in judge has no way out."
    elif not limits.allows(model.url):
        yield f"Nothing: {model.url} is connected, but the policy does not allow that address."
    else:
        yield f"The model {model.name} at {model.url}, {describe_place(model.url)}."
        yield f"  Credential: {'an API key, which the broker adds' if model.has_key else 'none'}"
        yield "  It is sent: messages, your priorities and questions, and lines from memory. It gets no tools."
        yield f"  It is never sent: {', '.join(['bulk mail', *(mark.value for mark in withheld)])}"
        yield f"  At most {limits.daily_tokens:,} tokens a day and {limits.requests_per_minute:,} requests a minute."


def _source(name: str, reads: Reads | None, pinned: PinnedSource | None) -> Iterator[str]:
    if reads is None or not reads.allow or not reads.origins:
        yield f"{name}: nothing; the policy allows no call."
        return
    if pinned is None:
        yield f"{name}: nothing until it is connected. Then it could only:"
    else:
        yield f"{name}, as {pinned.account}:"
        yield f"  Credential: a token with the scopes {', '.join(pinned.scopes)}"
        yield "  Pinned to: " + ", ".join(f"{part.partition('.')[0]} {to}" for part, to in pinned.identity.items())
        if pinned.hosts:
            yield f"  The broker signs in at {pinned.hosts['sign_in']}, and sends the token to {pinned.hosts['api']}"
    width = max(len(rule.purpose) for rule in reads.allow)
    for rule in reads.allow:
        yield f"  {rule.purpose:{width}}  {rule.method} {rule.path}"
    hosts = ", ".join(origin.removeprefix("https://") for origin in reads.origins)
    yield f"  at {hosts}; {reads.requests_per_minute:,} requests a minute"


def _keys(keys: Sequence[Key]) -> Iterator[str]:
    if not keys:
        yield "Nothing: there is no working key."
    for key in keys:
        yield f"Key {key.id}, {key.name}: {_reach(key)}."
        yield f"  {key.history.capitalize()}."
    if keys:
        yield "Keys need no approval, and can read withheld messages. Stop one with `steward key revoke`."
    yield "A program that runs as you, such as `steward mcp`, needs no key to read."


def _reach(key: Key) -> str:
    if key.owner == HOME_OWNER:
        return "; ".join(_OWN_REACH[scope] for scope in key.scopes)
    verbs = ", ".join(_WALLED_REACH[scope] for scope in key.scopes if scope in _WALLED_REACH)
    return f"{verbs} only the notes and board of {key.owner}, and none of your mail" if verbs else "nothing"


def _approval(review: Review) -> Iterator[str]:
    if review.approved_at is None:
        yield "Not approved yet, so the judge and the collector can reach nothing. Run `steward policy approve`."
    elif review.changes:
        yield f"Egress has stopped. This differs from what was approved on {review.approved_at[:10]}:"
        yield from review.changes
    else:
        yield f"Approved on {review.approved_at[:10]}{'' if review.drift else ', and nothing has changed'}."
    for name, source in review.sources.items():
        if source.profile_changes:
            yield f"{name.title()} has stopped. Its profile differs from the one that you connected with:"
            yield from source.profile_changes
            yield f"Undo the edit, or accept it with `steward connect {name}`."
