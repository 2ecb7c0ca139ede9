"""Threading by Graph's conversation fields, since mail in Sent Items has no headers.

A conversation index is 22 bytes, and 5 more for each reply, so it begins with the index of every mail that it follows.
Exchange also groups strangers' mail by subject. So only the owner's replies are linked by it: to the mail that they
answer, and to earlier ones from the people whom they address.
"""

import base64
from dataclasses import replace

from steward.evidence.bounds import fingerprint
from steward.evidence.message import Message

_FIRST, _STEP = 22, 5
_MAX_ANCESTORS = 20
_MAX_PEOPLE = 5


def threaded(message: Message, index: str | None, conversation: str | None) -> Message:
    """`message`, with the ids by which the owner's replies find it, or by which it finds what it answers."""
    chain = _chain(index) or ([conversation] if conversation else [])
    if not chain:
        return message
    *earlier, own = chain
    people = [each.id for each in message.addressees[:_MAX_PEOPLE]] if message.own else [message.sender]
    people = [] if message.dmarc_failed else people
    ids = [_id(own, person) for person in people]
    if own != conversation:
        ids.append(_id(own))
    if not (message.own and earlier) or message.ancestors:
        return replace(message, service_ids=tuple(ids))
    ancestors = [_id(each, person) for each in earlier for person in people]
    return replace(message, service_ids=tuple(ids), ancestors=(*ancestors, _id(earlier[-1])))


def _chain(index: str | None) -> list[str]:
    """The index of each mail from the first of the conversation to this one. Empty if it is malformed."""
    try:
        raw = base64.b64decode(index or "", validate=True)
    except ValueError:
        return []
    ends = range(_FIRST, len(raw) + 1, _STEP) if (len(raw) - _FIRST) % _STEP == 0 else range(0)
    return [raw[:end].hex() for end in ends[-_MAX_ANCESTORS - 1 :]]


def _id(*parts: str) -> str:
    return f"outlook:{fingerprint(*parts)}"
