"""One matter through time: the passages that speak of it, and which of them holds."""

import math
import re
from dataclasses import replace
from datetime import date, timedelta

from steward_agent.answer.candidates import Candidate
from steward_agent.answer.scoring import Scored
from steward_protocol.answers import Passage
from steward_protocol.language.questions import Topic
from steward_protocol.language.values import Value
from steward_protocol.language.words import stems

# How far below the best a passage may score and still be about the same matter.
_CLOSE = 0.7
_FOR_A_CHANGE = 2.5
_FOR_THE_THREAD = 1.5
_FOR_A_CORRECTION = 4.0
_FOR_A_SHORTER_NAME = 8.0
_SOME_COVER = 0.2
_SHARE_OF_THE_COVER = 0.6
_NEARLY = 0.85
_WITHIN = timedelta(days=7)
_REPLY_MARKS = re.compile(r"^(?:\w{2,8}: *)+")


def timeline(ranked: list[Scored], topic: Topic, held_on: date | None) -> list[Candidate]:
    """The best candidate and those that restate or change it, one for each message and writer, oldest first."""
    top, best = ranked[0]
    value = _main_value(best, topic)
    chosen = {(best.passage.ref, best.passage.at): replace(best, values=best.values if value else [])}
    for score, candidate in ranked[1:]:
        passage = candidate.passage
        comparable = [each for each in candidate.values if value and _is_comparable(each, value, candidate)]
        if (
            top - score <= _allowance(candidate, best, topic)
            and (comparable or (value is None and _may_give_a_status(candidate, best, topic)))
            and not (candidate.features.asks or candidate.features.rival)
            and candidate.features.missing_name <= best.features.missing_name + candidate.features.change
            and not (held_on and passage.at.date() > held_on)
        ):
            chosen.setdefault((passage.ref, passage.at), replace(candidate, values=comparable))
    return sorted(chosen.values(), key=lambda each: each.passage.at)


def heeded(said: list[Candidate]) -> list[Candidate]:
    """Without what may not replace the word before it: a stranger's, or anyone else's after the owner's correction."""
    kept: list[Candidate] = []
    for candidate in said:
        passage, before = candidate.passage, kept[-1].passage.trust if kept else "stranger"
        is_outranked = (passage.trust == "stranger" and before != "stranger") or (
            before == "correction" and not passage.by_owner
        )
        if not is_outranked:
            kept.append(candidate)
    return kept


def steps(said: list[Candidate]) -> list[list[Candidate]]:
    """Runs that give the same value."""
    runs: list[list[Candidate]] = []
    for candidate in said:
        if runs and candidate.agrees_with(runs[-1][-1]):
            runs[-1].append(candidate)
        else:
            runs.append([candidate])
    return runs


def disagree(earlier: Candidate, later: Candidate) -> bool:
    """Two people gave different values within days, and the second did not put it as a change or a reply."""
    one, other = earlier.passage, later.passage
    return (
        bool(earlier.values and later.values)
        and one.writer != other.writer
        and one.thread != other.thread
        and one.trust == other.trust
        and other.at - one.at <= _WITHIN
        and not later.features.change
    )


def _main_value(candidate: Candidate, topic: Topic) -> Value | None:
    """What a passage is there to say, when that is a value and not a state of affairs."""
    if topic.kinds:
        return next(iter(candidate.values), None)
    telling = (each for each in candidate.values if each.kind in ("money", "percent") or each.unit or each.day)
    return next(telling, None) if topic.asks == "status" else None


def _allowance(candidate: Candidate, best: Candidate, topic: Topic) -> float:
    if candidate.passage.trust == "correction":
        return _FOR_A_CORRECTION
    if topic.asks in ("yes_no", "status") and _follows_up(candidate.passage, best.passage):
        return math.inf  # It may say no more than "That is off", which no ranking finds relevant.
    if _changes_the_same_thing(candidate, best):
        return _FOR_A_SHORTER_NAME
    in_thread = _in_one_thread(candidate.passage, best.passage)
    is_change = max(candidate, best, key=lambda each: each.passage.at).features.change
    if not (in_thread or candidate.passage.is_chat or best.passage.is_chat or _covers_as_much(candidate, best)):
        return 0
    restates = topic.asks == "status" and candidate.features.sentence_cover >= best.features.sentence_cover
    return _CLOSE + _FOR_THE_THREAD * in_thread + _FOR_A_CHANGE * (is_change or restates)


def _covers_as_much(candidate: Candidate, best: Candidate) -> bool:
    """Mail of another thread has to name the matter nearly as fully."""
    own, top = candidate.features, best.features
    shares = own.passage_cover >= _NEARLY * top.passage_cover and own.message_cover >= _NEARLY * top.message_cover
    return shares and own.sentence_cover >= _SOME_COVER


def _changes_the_same_thing(later: Candidate, best: Candidate) -> bool:
    """People name a matter more briefly once it is known: "the spring sales meeting", then "meeting is now the 9th"."""
    is_change = later.passage.at > best.passage.at and later.features.change and bool(later.values and best.values)
    has, in_thread = later.features, _in_one_thread(later.passage, best.passage)
    # A reply by mail may leave the matter wholly to its subject line.
    is_a_reply = in_thread and not later.passage.is_chat and has.exact_value and later.states_a_change
    return (
        is_change
        and (has.sentence_cover >= _SOME_COVER or (is_a_reply and has.message_cover >= best.features.message_cover))
        and not (has.look_alike or has.missing_name)
        and (later.passage.writer == best.passage.writer or in_thread)
    )


def _in_one_thread(one: Passage, other: Passage) -> bool:
    subjects = {_REPLY_MARKS.sub("", each.subject).lower() for each in (one, other)}
    return one.thread == other.thread or (not one.is_chat and len(subjects) == 1 and "" not in subjects)


def _follows_up(later: Passage, earlier: Passage) -> bool:
    """The same person wrote again within days, under a subject with all the words of the first."""
    subject = set(stems(_REPLY_MARKS.sub("", earlier.subject)))
    is_soon = timedelta() < later.at - earlier.at <= _WITHIN
    same_matter = bool(subject) and not later.is_chat and subject <= set(stems(later.subject))
    return is_soon and same_matter and later.writer == earlier.writer


def _may_give_a_status(candidate: Candidate, best: Candidate, topic: Topic) -> bool:
    """Who did a thing, or why, does not change. Who holds a post does, and then the later passage says so."""
    if candidate.passage.part == "subject":
        return False
    if candidate.passage.trust == "correction":
        return True
    # A change may leave part of its topic to the subject or the channel's name.
    is_change = candidate.features.change and candidate.features.sentence_cover > 0
    own, top = (
        each.features.passage_cover if is_change else each.features.sentence_cover for each in (candidate, best)
    )
    is_on_topic = own >= _SHARE_OF_THE_COVER * top
    if topic.asks in ("yes_no", "status", "outcome"):
        return is_on_topic or _follows_up(candidate.passage, best.passage)
    return is_on_topic and candidate.features.change and not (topic.kinds or topic.asks == "why" or topic.is_past)


def _is_comparable(value: Value, to: Value, holder: Candidate) -> bool:
    if value.kind == "date" and not any(map(str.isdigit, value.text)):
        return to.kind == "date" and holder.features.change
    return value.kind == to.kind and (value.unit == to.unit or (holder.features.change and "" in (value.unit, to.unit)))
