"""What a title can do without."""

import re

from steward_agent.triage.vocabulary.phrases import either, phrases

COURTESY = phrases(
    """please; kindly; thanks; thank you; for me; from you; asap; as soon as (?:possible|you can); if possible; real quick
    at your (?:earliest )?convenience; at the (?:latest|earliest); right away; urgently; at some point; shortly
    now(?=\\W*$|,); (?:later|after|then)(?=\\W*$); first thing"""
)
ASIDE = phrases(
    """so(?! (?:far|much|many)); because; since; but; otherwise; or (?:else|i|we); once; when; whenever; if; unless; while
    as soon as; (?:before|after|until) (?:i|we|you|they|he|she|it); in order to; and (?:i|we)(?:'ll| will| can); as (?:i|we)"""
)
"""These start a reason or a condition."""

TAKES_A_QUESTION = re.compile(
    r"\b" + either("know; check; confirm; see; ask; out; advise; flag; tell (?:me|us|\\w+); clarify; decide") + "$",
    re.IGNORECASE,
)
"""After these, "if" and "when" start the very thing that is wanted."""

NEW_THOUGHT = re.compile(
    ", "
    + either(
        "i; we; it; they; he; she; you; that; this; there; no; not; just; which; then; and then; see; need; \\w+ needs; \\w+'\\w+"
    )
    + r"\b",
    re.IGNORECASE,
)
REPLY_PREFIX = re.compile(
    r"^(?:\s*(?:(?:re|fwd?|aw|urgent|action required|reminder)\s*:|\[[^\]]{0,30}\]))+", re.IGNORECASE
)
REASON = re.compile(r"[;—–]| - | (?:so|because|since|as (?:i|we)) ", re.IGNORECASE)
