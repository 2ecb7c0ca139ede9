"""When an obligation is due: by its own words, or by a limit that its message sets elsewhere."""

import re

from steward_agent.triage.clauses import Sentence
from steward_agent.triage.conversation import Turn
from steward_agent.triage.deadlines import Deadline, deadline_in, firm_deadline_in
from steward_agent.triage.forwards import handed_on
from steward_agent.triage.vocabulary.asking import STATES_A_LIMIT, WAIVES_A_LIMIT
from steward_agent.triage.vocabulary.wording import NEW_THOUGHT, REASON
from steward_protocol.triage import Kind

_A_REMARK_IN_BRACKETS = re.compile(r"(?i)\((?:i|we|it|they)\b[^)]*\)?")
_COUNTS_FROM_WRITING = re.compile(r"(?i)\b(?:today|tonight|tomorrow|within|next|eod|cob|(?:the|of) (?:day|business))\b")


def due_of(words: str, sentence: Sentence, turn: Turn, kind: Kind) -> Deadline | None:
    """`words` are the part of `sentence` that asks or promises."""
    message = turn.message
    own = deadline_in(_before_any_reason(words), message.at)
    lead = sentence.point.partition(words)[0]
    if not own and len(lead.split()) <= 6 and (kind == "promise" or lead.lower().startswith("when ")):
        own = deadline_in(lead, message.at)
    if kind == "promise" or (own and own.firm):
        return own
    asked = {act.sentence for act in turn.askings}
    promised = {act.sentence for act in turn.promises}
    limits = [
        each.text
        for each in turn.sentences
        if each in asked or (each not in promised and STATES_A_LIMIT.search(each.text))
        if not WAIVES_A_LIMIT.search(each.text)
    ]
    subject = [message.subject[:300]] if message.venue == "mail" and not message.parent else []
    limit = firm_deadline_in([sentence.text, *limits, *subject], message.at)
    return limit or (own if not _asks_about_a_day(sentence, turn) else None) or _forwarded_limit(words, turn)


def _forwarded_limit(words: str, turn: Turn) -> Deadline | None:
    """When the forward was written is not known, so its "tomorrow" or "within a week" sets no date."""
    texts = (each.text for each in handed_on(words, turn) if not WAIVES_A_LIMIT.search(each.text))
    limit = firm_deadline_in(texts, turn.message.at)
    return limit if limit and not _COUNTS_FROM_WRITING.search(limit.words) else None


def _before_any_reason(words: str) -> str:
    return NEW_THOUGHT.split(REASON.split(_A_REMARK_IN_BRACKETS.sub("", words))[0])[0]


def _asks_about_a_day(sentence: Sentence, turn: Turn) -> bool:
    """In "Was it delivered Wednesday?" the day is what is asked about, not when the answer is due."""
    return any(act.form == "question" and act.sentence == sentence for act in turn.askings)
