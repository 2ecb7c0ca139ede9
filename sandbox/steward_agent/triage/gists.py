"""Trimming an act's words to what is wanted, and cutting a phrase short at a natural break."""

import re

from steward_agent.triage.acts import Act, first_word
from steward_agent.triage.deadlines import Deadline
from steward_agent.triage.inflection import base_of_gerund
from steward_agent.triage.short_names import without_identifiers
from steward_agent.triage.vocabulary.verbs import FINITE_VERBS, VERBS
from steward_agent.triage.vocabulary.wording import ASIDE, COURTESY, NEW_THOUGHT, PREPOSITIONS, TAKES_A_QUESTION
from steward_protocol.language.words import STOP_WORDS, word_set

_BREAK = re.compile(
    r"[;—]|(?<!\bcc): | [–-]{1,2} |--| ?\((?!s\))|\[|(?<!\(s)\)|[?!]|\.\.+|\.$|(?<!\bif)(?<!that) I (?:don't|think)\b"
)
_ADDRESSED_TOGETHER = re.compile(r"(?i)^(?:(?:two|three|both|all|guys|folks|lot|each|please),? )+(?=\w)")
_BEFORE_THE_VERB = re.compile(r"(?i)^(?:remember to|be sure to|plan on(?= \w+ing\b)) ")
_IN_BRACKETS = re.compile(r" \([^()]{1,80}\)(?= [a-z])")
_OBJECT_LEFT_OUT = re.compile(
    r"(?i)^(?:(?:print|circulate|distribute|forward)(?= to | for | and (?:hand|give|bring) to )"
    r"|(?:put|add)(?= (?:on|in|to) (?:my|your|the) (?:calendar|diary|schedule|agenda)\W*$))"
)
_COPY_ME = re.compile(r"(?i),? (?:and|with a) (?:cc:?|copy) (?:to )?(?:me|us)\b.*")
_THE_ABOVE = re.compile(
    r"(?i)\bthe above[- ](?:referenced|mentioned|captioned) (?:subject )?(?:matter|subject|topic)\b"
)
_LINK = re.compile(r"<?https?://\S+")
_OPENS_WHAT_IS_ASKED = {"if", "what", "whether", "which", "when", "once", "as soon as"}
_JOINS_CLAUSES = word_set("- after as before but prior so when where which who")
_LEAVES_A_CLAUSE_OPEN = re.compile(r"(?i) (?:if|whether|what|which|who|where|how|we|they|i) ")
_CANNOT_END = (STOP_WORDS | PREPOSITIONS | FINITE_VERBS | {"-", "&", "+"}) - {"up", "out", "off", "over", "down"}
_CANNOT_END |= {"based", "either", "given", "scheduled", "cc"}


def plain(text: str) -> str:
    """`text` on one line, without links, addresses or Slack ids."""
    return " ".join(without_identifiers(_LINK.sub("the link", text)).split())


def gist_of(act: Act, deadline: Deadline | None) -> str:
    """The act's own words, without its date, its courtesies, or the reasons that follow it."""
    text = _IN_BRACKETS.sub("", _ADDRESSED_TOGETHER.sub("", plain(act.words)))
    text = re.sub(r"(?i)^revert\b(?= by| to (?:me|us|you)|\W*$)", "reply", _BREAK.split(text)[0] or text)
    if act.form != "question":
        text = _BEFORE_THE_VERB.sub("", text)
        text = re.sub(r"(?i)^have (?!a )(?=.*\b(?:ready|over|to you)\b)", "get ", base_of_gerund(text))
        text = re.sub(r"(?i)^(provide|get|send) (me|us) with\b", r"send \2", text)
        text = re.sub(r"(?i)\bthe (?:attached|enclosed|below|following) (?=\w{4})", "the ", text)
        text = re.sub(r"(?i)^being\b", "be", re.sub(r"(?i)\byou (?:both|all|two)\b", "you", text))
        text = _OBJECT_LEFT_OUT.sub(r"\g<0> it", _THE_ABOVE.sub("this", _COPY_ME.sub("", text)))
        text = re.sub(r"(?i)^let (me|us) know (?=your (?:comments|feedback|changes))", r"send \1 ", text)
        text = re.sub(r"(?i)^(let (?:me|us) know) and .*", r"\1", text)
        text = re.sub(r"(?i) and let'?s ", " to ", text)
        text = re.sub(r"(?i)^(call|phone|ring)(?=\W*$| (?:and|to|when|once)\b)", r"\1 me", text)
        if re.search(r"(?i)\b(?:attached|enclosed)\b", act.sentence.text):
            text = re.sub(r"(?i)^(?:find|see)(?: attached| enclosed)?\b", "review", text)
        if deadline and (deadline.firm or not re.search(rf"\bfor {re.escape(deadline.words)}", text)):
            head, _, tail = text.partition(f" {deadline.words}")
            is_an_afterthought = tail.startswith(",") or (tail.startswith(" to ") and first_word(tail[4:]) in VERBS)
            text = head if is_an_afterthought and " " in head else head + tail
        text = _before_the_aside(text)
    if thought := NEW_THOUGHT.search(text):
        text = text[: thought.start()]
    text = re.sub(r"(?i) (?:please|thanks), .*| (?:at|on|in|to|for):$", "", text)
    text = " ".join(COURTESY.sub("", text).split()).replace(" ,", ",").strip(" ,.:")
    text = re.sub(r"^[Rr]svp", "RSVP", re.sub(r",? (?:or|and|as|by|until)$| by,.*", "", text)) or plain(act.words)
    if text.isupper() and " " in text:
        return text.lower()
    return text if text[1:2].isupper() or text.startswith("I ") else text[:1].lower() + text[1:]


def cut_to(text: str, most_words: int, *, least_words: int = 3) -> str:
    """At most so many words, ending for choice before another clause, and else before a preposition."""
    said = text.split()
    if len(said) <= most_words:
        return " ".join(said)
    ends = [end for end in range(most_words, least_words - 1, -1) if first_word(said[end - 1]) not in _CANNOT_END]
    clauses = (end for end in ends if _ends_a_clause(said[end - 1], said[end:]))
    phrases = (end for end in ends if said[end].lower() in PREPOSITIONS - {"of", "than"})
    end = next(clauses, None) or next(phrases, None)
    kept = " ".join(said[: end or next(iter(ends), most_words)]).rstrip(",:")
    kept = kept if end and not _LEAVES_A_CLAUSE_OPEN.search(kept) else f"{kept}…"
    return kept + "”" * (kept.count("“") > kept.count("”"))


def _ends_a_clause(last: str, rest: list[str]) -> bool:
    """An "and" or a comma between the names of a list does not."""
    if rest[0].lower() in {"and", "or"}:
        return len(rest) > 1 and first_word(rest[1]) in VERBS
    return rest[0].lower() in _JOINS_CLAUSES or (last[-1] in ",:" and not (last.istitle() and rest[0].istitle()))


def _before_the_aside(text: str) -> str:
    for aside in ASIDE.finditer(text):
        head = text[: aside.start()].rstrip()
        if head and not (aside[0].lower() in _OPENS_WHAT_IS_ASKED and TAKES_A_QUESTION.search(head)):
            return head
    return text
