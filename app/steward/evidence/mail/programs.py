"""Telling mail that a program wrote, or that went to a list, from mail that a person wrote to the owner."""

import re
from collections.abc import Iterable

from steward.evidence.mail.headers import Headers
from steward.evidence.notifications import calls_on_the_owner
from steward.evidence.threads import is_forward, is_reply

_LIST_HEADERS = ("list-id", "list-unsubscribe", "x-campaign", "x-campaignid")
_REPLY_HEADERS = ("x-autoreply", "x-autorespond")
_TOOL_HEADERS = ("x-github-reason", "x-gitlab-project", "x-jira-fingerprint")
_PERSONAL_REASONS = ("assign", "mention", "review_requested", "approval_requested", "directly_addressed")
_HANDLE = re.compile(r"(?<!\w)@\w")
_NEWSLETTER = re.compile(r"(?:^|[-_.+])newsletters?(?:$|[-_.+])")
_BOUNCER = re.compile(r"(?:^|[-_.+])(?:mailer-daemon|postmaster|bounces?)(?:$|[-_.+])")
_TOOL = re.compile(
    r"(?:^|[-_.+])(?:no[-_.]?reply|do[-_.]?not[-_.]?reply|notifications?|notify|automated|jira|confluence)(?:$|[-_.+])"
)
_SAYS_IT_IS_AUTOMATIC = re.compile(
    r"\W*this (?:is an? (?:automat\w+|auto|system)[- ](?:generated )?(?:e-?mail|message|notification|notice|reminder)\b"
    r"|(?:e-?mail|message) (?:was|is|has been) (?:automatically (?:generated|sent)|(?:generated|sent) automatically))",
    re.IGNORECASE,
)
_FOOTER = 600
_REPLY_SUBJECT = re.compile(
    r"(?:automatic reply|auto(?:matic)?[- ]?(?:reply|response)|out of (?:the )?office(?: auto-?reply)?(?= ?: ?re\b)"
    r"|out of (?:the )?office auto-?reply|undeliverable|automatische antwort|réponse automatique|respuesta automática"
    r"|risposta automatica|automatisch antwoord|resposta automática|autosvar) ?:",
    re.IGNORECASE,
)
_AWAY = re.compile(
    r"\bout of (?:the )?office\b|\baway from (?:the|my) (?:office|desk)\b"
    r"|\b(?:am|be|['’]m) (?:currently |now )?(?:away|travell?ing|on (?:\w+ )?(?:leave|vacation|holiday))\b"
    r"|\bno longer (?:work|with)|\bthis is an automat\w+ (?:reply|response)",
    re.IGNORECASE,
)
_STOCK_PHRASE = re.compile(
    r"\bthanks?(?: you)? for (?:your (?:e-?mail|message)|contacting|getting in touch|reaching out)"
    r"|\b(?:limited|no|intermittent|without|not have) (?:\w+ )?access\b|\b(?:urgent|immediate|in my absence)"
    r"|\b(?:respond|reply|get back to you)\b.{0,60}\b(?:return|back|as soon as)|\bplease (?:contact|call|reach out)\b"
    r"|\bnot be (?:checking|reading|monitor\w+|forwarded)\b|\bautomat\w+ (?:reply|response)",
    re.IGNORECASE,
)
_RETURN = re.compile(r"\b(?:be back|return(?:ing)?) (?:on|in|to)\b", re.IGNORECASE)
_PERSONAL = re.compile(r"\?|\b(?:but|however|attached|approved?|yes|go ahead|send)\b", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.!])\s+|\n\s*\n")
_LONGEST_AWAY_NOTE = 700


def is_to_a_list(headers: Headers, sender: str) -> bool:
    return bool(
        any(name in headers for name in _LIST_HEADERS)
        or headers.first("precedence").lower() in ("bulk", "list", "junk")
        or headers.first("x-spam-flag").lower() == "yes"
        or _NEWSLETTER.search(sender.partition("@")[0])
    )


def has_a_list_footer(subject: str, body: str) -> bool:
    """Exports and some relays drop a list's headers. A reply or a forward may only be quoting the footer."""
    return "unsubscribe" in body[-_FOOTER:].casefold() and not (is_reply(subject) or is_forward(subject))


def is_from_a_tool(headers: Headers, sender: str, subject: str, body: str) -> bool:
    """Some tools send under the address of the person who used them, and say so only in their first words."""
    return bool(
        any(name in headers for name in _TOOL_HEADERS)
        or ("list-unsubscribe" in headers and "list-post" not in headers and calls_on_the_owner(subject))
        or headers.first("auto-submitted").lower().startswith("auto")
        or _TOOL.search(sender.partition("@")[0])
        or (_SAYS_IT_IS_AUTOMATIC.match(body[:300]) and not is_forward(subject))
    )


def is_a_call_on_the_owner(headers: Headers, subject: str, text: str, names: Iterable[str]) -> bool:
    """For mail from a tool. Later mails of a thread repeat its subject and its reason, so those alone say nothing."""
    if headers.first("x-spam-flag").lower() == "yes":
        return False
    reason = headers.first("x-github-reason") or headers.first("x-gitlab-notificationreason")
    # The owner's handle there is unknown, but the reason says that it is among those written.
    if reason.startswith(_PERSONAL_REASONS) and _HANDLE.search(text):
        return True
    return calls_on_the_owner(text if is_reply(subject) else f"{subject}\n{text}", names)


def is_an_automatic_reply(headers: Headers, sender: str, subject: str) -> bool:
    """Or a bounce."""
    return bool(
        any(name in headers for name in _REPLY_HEADERS)
        or headers.first("precedence").lower() == "auto_reply"
        or headers.first("auto-submitted").lower().startswith("auto-replied")
        or headers.first("return-path") == "<>"
        or headers.first("content-type").lower().startswith("multipart/report")
        or _BOUNCER.search(sender.partition("@")[0])
        or _REPLY_SUBJECT.match(subject)
    )


def is_an_away_note(subject: str, text: str, *, has_parent: bool) -> bool:
    """A reply that a mail rule sent. People say that they are away too, but then they say something else as well."""
    if len(text) > _LONGEST_AWAY_NOTE or not (has_parent or is_reply(subject) or _AWAY.search(subject)):
        return False
    flat = " ".join(text.split())
    if not (_AWAY.search(flat) and _STOCK_PHRASE.search(flat)) or _PERSONAL.search(flat):
        return False
    sentences = [" ".join(words) for each in _SENTENCE_END.split(text) if len(words := each.split()) > 4]
    return all(_AWAY.search(each) or _STOCK_PHRASE.search(each) or _RETURN.search(each) for each in sentences)
