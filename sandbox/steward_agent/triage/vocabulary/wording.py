"""What a title can do without."""

import re

from steward_agent.triage.vocabulary.phrases import either, phrases
from steward_protocol.language.words import word_set

COURTESY = phrases(
    r"""
    please; kindly; thanks; thank you; for me; from you; asap; as soon as (?:possible|you can); if possible
    real quick; at your (?:earliest )?convenience; at the (?:latest|earliest); right away; urgently; at some point
    shortly; now(?=\W*$|,); (?:later|after|(?:before |by )?then)(?=\W*$); first thing; on my desk; by then
    immediately; lol; from me; yeah(?=\W*$); as well(?=\W*$); btw; a\.s\.a\.p\.?; as follows; as you see fit
    (?:go ahead|take a (?:moment|minute|few minutes))(?: out of your \w+ \w+)?,? (?:and|to)(?= \w)
    """
)
ASIDE = phrases(
    r"""
    so(?! (?:far|much|many)); because; since; but; otherwise; or (?:else|i|we|you'll); once; when; whenever; if
    unless; while; as soon as; (?:before|after|until) (?:i|we|you|they|he|she|it); in order to
    and (?:i|we|you)(?:'ll| will| can); as (?:i|we|they|there|it); as \w+ (?:must|will|is|has|needs)
    i'll; to avoid; the moment
    """
)
"""These start a reason or a condition."""

_ASKING_VERB = either(r"know; check; confirm; see; ask; out; advise; flag; tell \w+; clarify; decide; verify")
TAKES_A_QUESTION = re.compile(rf"\b{_ASKING_VERB}$", re.IGNORECASE)
"""After these, "if" and "when" start the very thing that is wanted."""

_OPENS_A_THOUGHT = either(
    r"""
    i; we; it; they; he; she; you; that; this; there; no; not; just; which; then; and then; see; need; \w+ needs
    \w+'\w+
    """
)
NEW_THOUGHT = re.compile(rf", {_OPENS_A_THOUGHT}\b", re.IGNORECASE)
REASON = re.compile(r"[;—–]| - | (?:so|because|since|as (?:i|we)) ", re.IGNORECASE)

_TAG = either(r"re; fw; fwd; aw; urgent; action (?:required|needed); (?:\w+ )?reminder; important; fyi")
REPLY_PREFIX = re.compile(rf"^(?: ?(?:{_TAG} ?(?::|- )|(?:re|fwd?)\. |\[[^\]]{{0,30}}\]))+", re.IGNORECASE)

PREPOSITIONS = word_set(
    """about across after against at before beside between by concerning during for from in including into near of on
    per regarding than through to under until using via with within without"""
)
EMPTY_SUBJECT_WORDS = word_set(
    """action attached attention bits everyone favor favour follow following fw fwd fyi help idea important info long
    message misc must notice question re read reminder request required small subject urgent various"""
)
"""A subject or phrase with no other words than these names nothing."""

NEEDS_A_TOPIC = word_set(
    "advice answer approval comment comments decision feedback input know notes opinion thoughts update view views"
)
"""A title that ends in one of these goes on with "on"."""

ROLE_MAILBOXES = word_set(
    """accounts admin administrator alerts announce announcement announcements ask billing comms communications contact
    desk donotreply events facilities hello help helpdesk hotline hr info mail mailer marketing news newsletter noreply
    notification notifications notify office payroll reception reply sales security service services sign support system
    team updates"""
)
SIGN_OFFS = word_set("best cheers dear kind love many regards sent sincerely warm")
