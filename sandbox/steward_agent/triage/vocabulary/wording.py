"""What a title can do without."""

import re

from steward_agent.triage.vocabulary.phrases import either, phrases

COURTESY = phrases(
    r"""
    please; kindly; thanks; thank you; for me; from you; asap; as soon as (?:possible|you can); if possible
    real quick; at your (?:earliest )?convenience; at the (?:latest|earliest); right away; urgently; at some point
    shortly; now(?=\W*$|,); (?:later|after|(?:before |by )?then)(?=\W*$); first thing; on my desk; by then
    immediately; lol; from me; yeah(?=\W*$); as well(?=\W*$)
    """
)
ASIDE = phrases(
    """
    so(?! (?:far|much|many)); because; since; but; otherwise; or (?:else|i|we|you'll); once; when; whenever; if
    unless; while; as soon as; (?:before|after|until) (?:i|we|you|they|he|she|it); in order to
    and (?:i|we|you)(?:'ll| will| can); as (?:i|we); i'll; to avoid
    """
)
"""These start a reason or a condition."""

_ASKING_VERB = either(r"know; check; confirm; see; ask; out; advise; flag; tell \w+; clarify; decide")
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

_TAG = either("re; fw; fwd; aw; urgent; action required; reminder")
REPLY_PREFIX = re.compile(rf"^(?: ?(?:{_TAG} ?:|\[[^\]]{{0,30}}\]))+", re.IGNORECASE)
