"""What to call a person in a title: a name, and never an address or a Slack id."""

import re

from steward_agent.triage.vocabulary.openings import HONORIFICS
from steward_agent.triage.vocabulary.wording import ROLE_MAILBOXES, SIGN_OFFS
from steward_protocol.language.words import STOP_WORDS
from steward_protocol.messages import Party

LONGEST_NAME = 24

_SLACK_ID = r"[UWB](?=[A-Z]*\d)[A-Z0-9]{4,12}"
_IDENTIFIER = re.compile(
    rf"<?(?:(?P<address>[\w.+'-]{{1,64}}@[\w-]+(?:\.[\w-]+)+)|@{_SLACK_ID}\b|\bU0[A-Z0-9]{{3,}}\b)>?"
)
_OPENS_A_LINE = re.compile(r"(?m)^[ -]*([A-Z][a-z]{1,15})\b(?=[,:-]| [A-Z-]| *$)")


def short_name(party: Party, text: str = "") -> str:
    """As one would say it: "Sam" for "Lee, Sam" or sam.lee@firm.example, and "Dr Lee" for "Dr Lee". May be empty.

    `text` is a message from or to the person, whose greeting or signature may spell out an address such as slee@.
    """
    name = party.name.strip("\"' ")
    if not name or "@" in name or name in {party.id, party.id.partition("@")[0]}:
        address = party.id if "@" in party.id else name
        return _from_address(address, text) if "@" in address else ""
    name = re.sub(r"\s*[(\[<].*", "", name) or name
    family, _, given = name.partition(",")
    is_reversed = given.strip() and len(family.split()) == 1
    parts = (given if is_reversed else family).split() or [name]
    if parts[0].lower().rstrip(".") in HONORIFICS | {"the"}:
        return f"{parts[0]} {parts[-1]}"[:LONGEST_NAME]
    first = next((part for part in parts if len(part.rstrip(".")) > 1), parts[0])
    if first.islower() or "_" in first or (first.isupper() and len(first) > 3 and len(parts) > 1):
        first = re.split(r"[._-]", first)[0].title()
    return first.rstrip(".")[:LONGEST_NAME]


def is_a_role(party: Party) -> bool:
    """Whether the address is a desk's or a program's, such as billing@."""
    return "@" in party.id and not ROLE_MAILBOXES.isdisjoint(_parts(party.id))


def without_identifiers(text: str) -> str:
    """`text` with a name for each address, "someone" for each Slack id, and no @ before a mention."""
    named = _IDENTIFIER.sub(lambda found: _from_address(found["address"]) if found["address"] else "someone", text)
    return re.sub(r"(?<!\w)@(?=\w)", "", named)


def _from_address(address: str, text: str = "") -> str:
    parts = _parts(address)
    if not parts or not ROLE_MAILBOXES.isdisjoint(parts):
        labels = address.rpartition("@")[2].split(".")
        firm = next((label for label in reversed(labels[:-1]) if label not in {"co", "com", "org", "ac"}), labels[0])
        return firm.title()[:LONGEST_NAME]
    if len(parts) == 1:
        written = [name for name in _OPENS_A_LINE.findall(text) if name.lower() not in STOP_WORDS | SIGN_OFFS]
        if spelt_out := next((name for name in written if name[0].lower() == parts[0][0]), None):
            return str(spelt_out)
    return parts[0].title()[:LONGEST_NAME]


def _parts(address: str) -> list[str]:
    """The words before the @, without initials."""
    return re.findall(r"[^\W\d_]{2,}", address.lower().partition("@")[0].partition("+")[0])
