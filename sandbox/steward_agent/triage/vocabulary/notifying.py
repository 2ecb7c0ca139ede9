"""How tools word their notifications."""

import re

from steward_agent.triage.vocabulary.phrases import either, phrases
from steward_protocol.language.words import stem, word_set

WORK = {
    "Sign": phrases("sign(?![ -](?:off|in|up)); signature; signing"),
    "Review": phrases("your review; review (?:requested|from); reviewer"),
    "Approve or decline": phrases("approv(?:e|al|er); sign-off; decision"),
    "Work on": phrases("assigned; assignee"),
    "Answer the comment on": phrases("mentioned; tagged; commented"),
}
"""The verb of a title, by the first wording that the notification has."""

_WANTED = either("signature; review; approval; sign-off; action; decision")
AROUND_THE_THING = re.compile(
    rf"""(?ix)
    ^.{{0,60}}?\b(?:(?:mentioned|tagged)\ you\ (?:in|on)|commented\ on|assigned\ (?:to\ )?you|your\ review\ on)\b
    |^(?:your\ )?(?:{_WANTED}\ (?:is\ )?(?:requested|required|needed)|please\ (?:sign|review|approve)|task\ assigned)\b
    |\ (?:(?:is|are)\ )?(?:needs?|requires?|awaits|awaiting|waiting\ for)\ (?:your\ )?{_WANTED}\b.*
    |\ (?:has\ been|was)\ assigned\ to\ you\b.*"""
)

_ENDED = either(
    "approved; signed; completed; closed; resolved; merged; declined; rejected; cancell?ed; withdrawn; voided"
)
AN_END = phrases(
    rf"""
    you(?:'ve| have)? (?:{_ENDED}|reviewed|submitted); (?:was|has been|is now) {_ENDED}; all parties have signed
    ^(?:completed|merged|closed|resolved|voided); (?:merged|closed) (?:this|#?\d+); approval recorded
    (?:moved|changed|marked|set) .{{1,100}} (?:to|as) (?:done|closed|resolved|completed?); unassigned you
    """
)
STOCK_WORDS = frozenset(
    map(
        stem,
        word_set(
            """access action approval approve assigned awaiting comment document issue mentioned needed needs pull
            report request requested required review sign signature submitted task ticket waiting"""
        ),
    )
)
"""Any notification may have these, so they do not tell one from another."""
