"""Recognising a question that wants an answer."""

from steward_agent.triage.acts import Act, Force, first_word
from steward_agent.triage.clauses import Sentence
from steward_agent.triage.topics import things
from steward_agent.triage.vocabulary import asking
from steward_agent.triage.vocabulary.openings import NOT_NAMES
from steward_agent.triage.vocabulary.verbs import VERBS
from steward_protocol.language.words import stem, word_set, words

_EXCLAMATIONS = frozenset(map(stem, NOT_NAMES))
_HAPPENINGS = word_set("arrive be ever happen include land matter mean need say still suit wait")


def find_question(sentence: Sentence, following: Sentence | None) -> Act | None:
    if not sentence.clauses:
        return None
    act = _marked_question(sentence) if sentence.has_question_mark else _unmarked_question(sentence)
    return None if not act or _is_idle(sentence) or _answers_itself(sentence, following) else act


def _marked_question(sentence: Sentence) -> Act | None:
    for clause in sentence.clauses:
        is_idle = asking.SMALL_TALK.match(clause.text) or _is_a_tag(clause.text, clause.before)
        if asking.OPENS_A_QUESTION.match(clause.text) and not is_idle:
            return Act("question", clause.text, Force.PLAIN, sentence, clause.called)
    clause = sentence.clauses[0]
    is_a_scrap = sum(not word.isdigit() for word in words(clause.text)) < 2
    names_a_thing = bool(things(clause.text) - _EXCLAMATIONS) and not clause.text[0].isdigit()
    if is_a_scrap and not (names_a_thing or asking.ONE_WORD_QUESTIONS.match(clause.text)):
        return None
    asked = next((each for each in reversed(sentence.clauses) if len(words(each.text)) >= 5), clause)
    return Act("question", asked.text, Force.HINTED, sentence, sentence.clauses[-1].called)


def _unmarked_question(sentence: Sentence) -> Act | None:
    """Word order shows it. A "what…" that its writer closed with a full stop is an exclamation."""
    if sentence.text.endswith(("!", ":")):
        return None
    for clause in sentence.clauses:
        has_the_order = asking.QUESTION_WITHOUT_A_MARK.match(clause.text) or _is_inverted(clause.text)
        is_asked = has_the_order and not clause.before.endswith((" and ", " so "))
        exclaims = sentence.text.endswith(".") and first_word(clause.text) in {"what", "why", "how", "who"}
        if (is_asked and not exclaims and not asking.CONDITION.match(clause.text)) or (
            clause is sentence.clauses[-1] and asking.OFFERS_A_CHOICE.search(clause.text)
        ):
            return Act("question", clause.text, Force.PLAIN, sentence, clause.called)
    return None


def _is_inverted(text: str) -> bool:
    found = asking.INVERTED.match(text)
    if not found or text.endswith("."):
        return False
    following = words(text[found.end() :].partition(",")[0])[:3]
    if found["auxiliary"].lower() in {"has", "was", "were"}:
        return any(word in {"been", "come", "done", "gone", "ok", "ready"} or word.endswith("ed") for word in following)
    return any(word in VERBS or word in _HAPPENINGS for word in following[:2])


def _is_idle(sentence: Sentence) -> bool:
    """Small talk and rhetoric, unless a real question follows in the same sentence."""
    asked = [clause for clause in sentence.clauses[1:] if asking.OPENS_A_QUESTION.match(clause.text)]
    text = asked[-1].text if asked and not _is_a_tag(asked[-1].text, asked[-1].before) else sentence.point
    is_a_greeting = not asked and len(words(text)) == 1 and asking.SMALL_TALK.search(sentence.text)
    return bool(asking.SMALL_TALK.search(text) or asking.RHETORICAL.search(text) or is_a_greeting)


def _answers_itself(sentence: Sentence, following: Sentence | None) -> bool:
    if not following or not sentence.has_question_mark:
        return False
    return bool(asking.GIVES_ITS_OWN_ANSWER.match(following.text))


def _is_a_tag(text: str, before: str) -> bool:
    """The "isn't it?" at the end of a statement."""
    return bool(before) and len(words(text)) <= 2
