"""From a mail's parsed fields, whether a file or a service gave them, to a message."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from steward.evidence.bounds import MAX_ADDRESSEES, MAX_BODY, MAX_LINE, fingerprint, one_line
from steward.evidence.mail import programs
from steward.evidence.mail.charsets import decode_words
from steward.evidence.mail.headers import Headers, addresses, message_ids, moment
from steward.evidence.mail.quoting import split_body
from steward.evidence.message import Addressee, Folder, Message
from steward.evidence.names import display_name, given_name, name_among
from steward.evidence.owner.identity import own_identity
from steward.evidence.parts import text_for_files
from steward.evidence.threads import thread_key

SHORT_TO_LIST = 5
_MAX_ANCESTORS = 20
_CLOCK_SKEW = timedelta(days=1)
_QUOTE_MARK = re.compile(r"^> ?", re.MULTILINE)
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
    attachments: tuple[str, ...] = ()


def mail_message(
    mail: Mail, identities: frozenset[str], *, origin: str, collected: bool = False, owner_name: str = ""
) -> Message:
    headers = mail.headers
    sender = _sender(headers)
    subject = one_line(decode_words(headers.first("subject")[: 8 * MAX_LINE]))
    to, cc = (_recipients(headers, name, identities, owner_name) for name in ("to", "cc"))
    ids = message_ids(headers.first("message-id"))
    ref = f"mail:{ids[0]}" if ids else f"mail:#{fingerprint(sender.id, subject, headers.first('date'))}"
    ancestors = _ancestors(headers, ref)
    dmarc_failed = _dmarc_failed(headers)
    claims_owner = own_identity(sender.id, identities) is not None and not dmarc_failed
    own = mail.folder == "sent" or (mail.folder == "unknown" and claims_owner and not collected)
    in_to, in_cc = (any(each.id in identities for each in people) for people in (to, cc))
    name = given_name(sender.name) or display_name(decode_words(headers.first("x-from")), sender.id)
    is_reply = mail.automatic or programs.is_an_automatic_reply(headers, sender.id, subject)
    body = mail.body[: 2 * MAX_BODY]
    is_notice = not is_reply and programs.is_from_a_tool(headers, sender.id, subject, body)
    # A tool sets off the comment that it reports as a quotation.
    text, rest = split_body(_QUOTE_MARK.sub("", body) if is_notice and not ancestors else body, name)
    automatic = is_reply or is_notice or programs.is_an_away_note(subject, text, has_parent=bool(ancestors))
    is_called_on = is_notice and programs.is_a_call_on_the_owner(headers, subject, text, (owner_name, *identities))
    is_direct = own or is_called_on or (in_to and len(to) <= SHORT_TO_LIST)
    is_to_a_list = programs.is_to_a_list(headers, sender.id) or (
        not (own or in_to or in_cc) and programs.has_a_list_footer(subject, body)
    )
    sent_at = _sent_at(headers)
    return Message(
        ref=ref,
        venue="mail",
        conversation=thread_key(ancestors[0] if ancestors else ref),
        parent=ancestors[-1] if ancestors else None,
        ancestors=ancestors,
        at=sent_at or mail.arrived,
        undated=not (sent_at or collected),
        sender=sender.id,
        sender_name=name,
        own=own,
        folder=mail.folder,
        addressing="direct" if is_direct else "mentioned" if in_cc else "broadcast",
        addressees=_named(headers, [*to, *cc, *_recipients(headers, "bcc", identities, owner_name)]) if own else (),
        recipients=len({each.id or each.name for each in (*to, *cc)}),
        copied=in_cc and not (in_to or is_direct),
        attachments=mail.attachments,
        subject=subject,
        text=text or text_for_files(mail.attachments),
        rest=rest,
        bulk=not is_called_on and (automatic or is_to_a_list),
        automatic=automatic,
        dmarc_failed=(dmarc_failed or claims_owner) and not own,
        origin=origin,
        collected=collected,
    )


def _sender(headers: Headers) -> Addressee:
    people = addresses(headers.first("from")) or addresses(headers.first("sender"))
    return next((each for each in people if each.id), people[0] if people else Addressee("", ""))


def _recipients(headers: Headers, field: str, identities: frozenset[str], owner_name: str) -> list[Addressee]:
    """The owner appears under their own address, also where the header has a plus-address or only their name."""
    people = addresses(headers.joined(field))
    for number, (party, name) in enumerate(people):
        if "@" in party:
            people[number] = Addressee(own_identity(party, identities) or party, name)
        elif owner_name and given_name(name).casefold() == owner_name.casefold():
            people[number] = Addressee(min((each for each in identities if "@" in each), default=party), name)
    return people


def _named(headers: Headers, people: list[Addressee]) -> tuple[Addressee, ...]:
    """Some exports put bare addresses in To, and the names in X-To."""
    exported = [given_name(each.name) for field in ("x-to", "x-cc") for each in addresses(headers.first(field))]
    written = {party: name for party, name in people if party}
    return tuple(
        Addressee(party, given_name(name) or display_name(name_among(exported[:MAX_ADDRESSEES], party), party))
        for party, name in list(written.items())[:MAX_ADDRESSEES]
    )


def _ancestors(headers: Headers, ref: str) -> tuple[str, ...]:
    ids = [*message_ids(headers.first("references")), *message_ids(headers.first("in-reply-to"))[:1]]
    refs = [each for each in dict.fromkeys(f"mail:{each}" for each in ids) if each != ref]
    return (*refs[:1], *refs[1:][1 - _MAX_ANCESTORS :])


def _sent_at(headers: Headers) -> datetime | None:
    """The sender's date, unless it is later than the receiving server's: a mail cannot keep itself the newest."""
    claimed, received = moment(headers.first("date")), moment(headers.first("received").rpartition(";")[2].strip())
    return received if received and (not claimed or claimed > received + _CLOCK_SKEW) else claimed


def _dmarc_failed(headers: Headers) -> bool:
    """Only the top-most result is the receiving server's. The sender may have written any below it."""
    return bool(_DMARC_FAIL.search(_COMMENT_OR_QUOTED.sub("", headers.first("authentication-results"))))
