"""What a collector may ask for under a pin. The egress policy then decides again, by its own list."""

import re
from urllib.parse import parse_qsl, unquote

from steward_broker.refusal import Refusal
from steward_protocol.pins import Identity

_MAILBOX = re.compile(r"/(?:me|users/([^/?]+)|users\((?:'|%27)([^/?']+)(?:'|%27)\))(/.+)", re.IGNORECASE)
_RANGE = {"channel", "cursor", "oldest", "latest", "inclusive"}
_SLACK_ARGUMENTS = {
    "conversations.history": _RANGE,
    "conversations.replies": _RANGE | {"ts"},
    "users.conversations": {"types", "cursor"},
    "users.list": {"cursor"},
    "users.info": {"user"},
    "usergroups.list": {"include_users"},
    "usergroups.users.list": {"usergroup"},
}
DIRECT_TYPES = "im,mpim"


def graph_urls(target: str, api: str, pinned: Identity) -> tuple[str, str]:
    """Where to send a read, and the same under `/me`, as the policy lists it. Graph's links are passed on unchanged."""
    url = api + target if target.startswith("/") else target
    if not url.lower().startswith(f"{api.lower()}/"):
        raise Refusal("foreign_link")
    mailbox = _MAILBOX.fullmatch(url[len(api) :])
    own = {each.lower() for each in (pinned.user, pinned.mailbox, pinned.name)}
    if not mailbox or unquote(mailbox[1] or mailbox[2] or pinned.user).lower() not in own:
        raise Refusal("other_mailbox")
    return url, f"{api}/me{mailbox[3]}"


def slack_call(target: str) -> tuple[str, dict[str, str]]:
    """The method and its arguments. Names must match exactly: the SDK takes a URL as a method and goes there."""
    method, _, query = target.partition("?")
    pairs = parse_qsl(query, keep_blank_values=True)
    arguments = dict(pairs)
    if method not in _SLACK_ARGUMENTS or len(pairs) != len(arguments) or arguments.keys() - _SLACK_ARGUMENTS[method]:
        raise Refusal("unlisted_call")
    # Even the names and topics of channels that the owner did not choose stay out of the sandbox.
    if method == "users.conversations" and arguments.get("types") != DIRECT_TYPES:
        raise Refusal("channel_not_chosen")
    return method, arguments
