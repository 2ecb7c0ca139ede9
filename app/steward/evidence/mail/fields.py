"""From a mail's parsed fields, whether a file or a service gave them, to a message."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from steward.evidence.bounds import MAX_BODY, MAX_LINE, fingerprint, one_line
from steward.evidence.mail.charsets import decode_words
from steward.evidence.mail.headers import Headers, addresses, message_ids, moment
from steward.evidence.mail.quoting import split_body
from steward.evidence.message import Addressee, Addressing, Folder, Message
from steward.evidence.threads import thread_key

SHORT_TO_LIST = 5
_MAX_ANCESTORS = 20
_CLOCK_SKEW = timedelta(days=1)
_LIST_HEADERS = ("list-id", "list-unsubscribe", "x-campaign", "x-campaignid", "x-autoreply", "x-autorespond")
_ROBOT = re.compile(
    r"(?:^|[-_.+])(?:no[-_.]?reply|do[-_.]?not[-_.]?reply|mailer-daemon|postmaster|bounces?|notifications?|newsletters?)"
    r"(?:$|[-_.+])"
)
_AUTOMATIC_SUBJECT = re.compile(
    r"(?:automatic reply|auto(?:matic)?[- ]?(?:reply|response)|out of (?:the )?office auto-?reply|undeliverable"
    r"|automatische antwort|réponse automatique) ?:",
    re.IGNORECASE,
)
_COMMENT_OR_QUOTED = re.compile(r'\([^()]*+\)|"[^"]*+"')
_DMARC_FAIL = re.compile(r"(?:^|;)\s*+dmarc\s*+=\s*+fail\b", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Mail:
    headers: Headers
    body: str
    """Plain text, with its quoted history. `html_to_text` makes it from HTML."""
    folder: Folder
    arrived: datetime
    """Stands in for a date that the headers lack."""
    automatic: bool = False
    """Known from outside the headers, as for the answer to a meeting request."""


def mail_message(mail: Mail, identities: frozenset[str], *, origin: str, collected: bool = False) -> Message:
    headers = mail.headers
    sender = _sender(headers)
    subject = one_line(decode_words(headers.first("subject")[: 8 * MAX_LINE]))
    to, cc = _recipients(headers, "to"), _recipients(headers, "cc")
    ids = message_ids(headers.first("message-id"))
    ref = f"mail:{ids[0]}" if ids else f"mail:#{fingerprint(sender.id, subject, headers.first('date'))}"
    ancestors = _ancestors(headers, ref)
    dmarc_failed = _dmarc_failed(headers)
    claims_owner = sender.id in identities and not dmarc_failed
    own = mail.folder == "sent" or (mail.folder == "unknown" and claims_owner and not collected)
    addressees = {each.id: each for each in (*to, *cc, *_recipients(headers, "bcc"))} if own else {}
    text, rest = split_body(mail.body[: 2 * MAX_BODY])
    return Message(
        ref=ref,
        venue="mail",
        conversation=thread_key(ancestors[0] if ancestors else ref),
        parent=ancestors[-1] if ancestors else None,
        ancestors=ancestors,
        at=_sent_at(headers) or mail.arrived,
        sender=sender.id,
        sender_name=sender.name or sender.id,
        own=own,
        folder=mail.folder,
        addressing="direct" if own else _addressing(to, cc, identities),
        addressees=tuple(addressees.values()),
        subject=subject,
        text=text,
        rest=rest,
        bulk=mail.automatic or _is_bulk(headers, sender.id, subject),
        dmarc_failed=(dmarc_failed or claims_owner) and not own,
        origin=origin,
        collected=collected,
    )


def _sender(headers: Headers) -> Addressee:
    people = addresses(headers.first("from")) or addresses(headers.first("sender"))
    return next((each for each in people if each.id), people[0] if people else Addressee("", ""))


def _recipients(headers: Headers, name: str) -> list[Addressee]:
    return [Addressee(party, called or party) for party, called in addresses(headers.joined(name)) if party]


def _ancestors(headers: Headers, ref: str) -> tuple[str, ...]:
    ids = [*message_ids(headers.first("references")), *message_ids(headers.first("in-reply-to"))[:1]]
    refs = [each for each in dict.fromkeys(f"mail:{each}" for each in ids) if each != ref]
    return (*refs[:1], *refs[1:][1 - _MAX_ANCESTORS :])


def _sent_at(headers: Headers) -> datetime | None:
    """The sender's date, unless it is later than the receiving server's: a mail cannot keep itself the newest."""
    claimed, received = moment(headers.first("date")), moment(headers.first("received").rpartition(";")[2].strip())
    return received if received and (not claimed or claimed > received + _CLOCK_SKEW) else claimed


def _addressing(to: list[Addressee], cc: list[Addressee], identities: frozenset[str]) -> Addressing:
    def names_owner(people: list[Addressee]) -> bool:
        return any(each.id in identities or _untagged(each.id) in identities for each in people)

    if len(to) <= SHORT_TO_LIST and names_owner(to):
        return "direct"
    return "mentioned" if names_owner(cc) else "broadcast"


def _untagged(address: str) -> str:
    local, _, domain = address.rpartition("@")
    return f"{local.partition('+')[0]}@{domain}"


def _is_bulk(headers: Headers, sender: str, subject: str) -> bool:
    return bool(
        any(name in headers for name in _LIST_HEADERS)
        or headers.first("precedence").lower() in ("bulk", "list", "junk", "auto_reply")
        or headers.first("auto-submitted").lower().startswith("auto")
        or headers.first("x-spam-flag").lower() == "yes"
        or headers.first("return-path") == "<>"
        or headers.first("content-type").lower().startswith("multipart/report")
        or _ROBOT.search(sender.partition("@")[0])
        or _AUTOMATIC_SUBJECT.match(subject)
    )


def _dmarc_failed(headers: Headers) -> bool:
    """Only the top-most result is the receiving server's. The sender may have written any below it."""
    return bool(_DMARC_FAIL.search(_COMMENT_OR_QUOTED.sub("", headers.first("authentication-results"))))
