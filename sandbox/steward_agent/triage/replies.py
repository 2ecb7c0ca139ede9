"""What a later message says about earlier business: that it is done, answered, put off or called off."""

import re

from steward_agent.triage.acts import first_word
from steward_agent.triage.clauses import Clause, Sentence
from steward_agent.triage.conversation import Turn
from steward_agent.triage.inflection import base_of_past
from steward_agent.triage.topics import things
from steward_agent.triage.vocabulary import replying
from steward_agent.triage.vocabulary.verbs import SENDING_VERBS
from steward_protocol.language.patterns import Phrases
from steward_protocol.language.words import stem, words

_NOT_DELIVERY = replying.ONLY_A_STEP | replying.SETBACKS
_END_OF_CLAUSE = re.compile(r"[,;—–]| - | but ")


def delivers(sentence: Sentence, task: str, *, strictly: bool) -> bool:
    """Whether it hands something over or reports work done. `strictly`: only the task itself counts as work."""
    if sentence.has_question_mark or is_unfinished(sentence):
        return False
    if any(mark in sentence.text for mark in replying.DONE_MARKS) or replying.FINISHED.match(sentence.text):
        return True
    if first_word(task) in replying.CONTACT_VERBS and _affirms(replying.RELAYS_WORD, sentence.text):
        return True
    return any(_reports_completion(clause, task, strictly=strictly) for clause in sentence.clauses)


def documents(turn: Turn) -> list[str]:
    """The names of the attached files, without a signature's pictures and other things that mail programs add."""
    return [name for name in turn.message.attachments if not replying.NOT_A_DOCUMENT.search(name)]


def is_mechanical(turn: Turn) -> bool:
    """A reaction, a read receipt, an automatic reply or a mailshot: nobody's answer to anything."""
    message = turn.message
    is_a_reaction = replying.REACTION.search(message.text[:200]) or _is_only_emoji(message.text)
    is_a_receipt = message.venue == "mail" and replying.AUTOMATIC_SUBJECT.match(message.subject)
    return bool(message.bulk or message.automatic or is_a_reaction or is_a_receipt)


def agrees(sentence: Sentence) -> bool:
    """A short yes, such as "Sounds good"."""
    return not sentence.has_question_mark and bool(replying.AGREES.match(sentence.text)) and not _puts_off(sentence)


def thanks_for_something(turn: Turn) -> Sentence | None:
    """The thanks or approval that a message opens with, unlike the "Thanks" that ends a request."""
    for sentence in turn.sentences[:2] if not turn.nudges else ():
        if (thanks := replying.THANKS.search(sentence.text)) and not sentence.has_question_mark:
            return sentence if len(words(sentence.text[: thanks.start()])) <= 2 and not _asks(sentence, turn) else None
        if _says_something(sentence, turn):
            break
    return None


def statement_in(turn: Turn) -> Sentence | None:
    """The first sentence that tells something, in a message that neither puts things off nor opens by asking back."""
    said = [each for each in turn.sentences if _says_something(each, turn)]
    if not said or said[0].has_question_mark or any(_puts_off(each) or is_unfinished(each) for each in said[:3]):
        return None
    promised = {act.sentence for act in turn.promises}
    told = (each for each in said if each not in promised and not _asks(each, turn) and not each.has_question_mark)
    return next((each for each in told if len(things(each.text) - turn.roll.known) > bool(promised)), None)


def is_hedged(answer: Sentence, turn: Turn) -> bool:
    """It is no plain yes or no, and the rest of its message puts something off, other than a new promise."""
    promised = {act.sentence for act in turn.promises if not replying.WILL_ANSWER_LATER.search(act.sentence.text)}
    return not _decides(answer) and any(_puts_off(each) for each in turn.sentences[:3] if each not in promised)


def hands_over(sentence: Sentence) -> bool:
    return _affirms(replying.HANDS_OVER, sentence.text) or bool(replying.FINISHED.match(sentence.text))


def is_unfinished(sentence: Sentence) -> bool:
    return bool(replying.UNFINISHED.search(sentence.text))


def has_more_to_do(turn: Turn) -> bool:
    return bool(turn.promises) or any(map(_puts_off, turn.sentences))


def declines(sentence: Sentence) -> bool:
    return bool(replying.DECLINES.search(sentence.text)) and not replying.FOR_NOW.search(sentence.text)


def calls_off(sentence: Sentence) -> bool:
    return not sentence.has_question_mark and _affirms(replying.CALLED_OFF, sentence.text)


def confirms_receipt(sentence: Sentence) -> bool:
    return not sentence.has_question_mark and _affirms(replying.RECEIVED, sentence.text)


def answer_in(turn: Turn) -> Sentence | None:
    """The sentence that answers a question. In a message that puts things off, only a plain yes or no does."""
    statements = [sentence for sentence in turn.sentences if not sentence.has_question_mark]
    decided = next((sentence for sentence in statements if _decides(sentence)), None)
    if decided or any(replying.WILL_ANSWER_LATER.search(sentence.text) for sentence in turn.sentences):
        return decided
    first = next((sentence for sentence in statements if _says_something(sentence, turn)), None)
    promised = {act.sentence for act in turn.promises if first_word(act.words) in SENDING_VERBS}
    return None if first is None or first in promised or _puts_off(first) else first


def _asks(sentence: Sentence, turn: Turn) -> bool:
    return any(act.sentence == sentence for act in turn.askings)


def _is_only_emoji(text: str) -> bool:
    is_a_tick = any(mark in text for mark in replying.DONE_MARKS)
    return bool(text.strip(" ?\n")) and not words(re.sub(r":[\w+-]{1,40}:", "", text)) and not is_a_tick


def _puts_off(sentence: Sentence) -> bool:
    return bool(replying.WILL_ANSWER_LATER.search(sentence.text) or replying.NOT_READY.search(sentence.text))


def _decides(sentence: Sentence) -> bool:
    return bool(replying.DECIDES.match(sentence.text)) and not _puts_off(sentence)


def _says_something(sentence: Sentence, turn: Turn) -> bool:
    said = set(words(replying.PLEASANTRY.sub("", sentence.text))) - turn.roll.known - set(words(turn.sender.name))
    return bool(said) and bool(sentence.clauses)


def _reports_completion(clause: Clause, task: str, *, strictly: bool) -> bool:
    text = _END_OF_CLAUSE.split(clause.text)[0]
    if clause.before.endswith(" and ") and replying.UNDONE.search(clause.before):
        return False
    if _affirms(replying.HANDS_OVER, text) or _affirms(replying.FINISHED, text):
        return True
    said = words(text)
    return _reports_a_deed(said, task, strictly=strictly) or (not strictly and _reports_a_result(said))


def _reports_a_result(said: list[str]) -> bool:
    """A thing and what was done to it: "Order's placed", "The forms have all been posted"."""
    for position, word in enumerate(said[:7]):
        if replying.UNDONE.fullmatch(word) or word in {"be", "being", "getting"}:
            return False
        if position and (done := base_of_past(word)) and done not in _NOT_DELIVERY:
            is_a_headline = position <= 2 and said[position + 1 : position + 2] in ([], ["and"])
            return is_a_headline or said[position - 1] in replying.BEFORE_A_PARTICIPLE
    return False


def _reports_a_deed(said: list[str], task: str, *, strictly: bool) -> bool:
    """A verb in the past: the task's own, or else any that the writer has done and that is more than a step."""
    for position, word in enumerate(said[:6]):
        if replying.UNDONE.fullmatch(word):
            return False
        done = base_of_past(word)
        if done == first_word(task) and word != "got":  # "Got it" only acknowledges.
            return True
        if all(replying.BEFORE_A_DEED.fullmatch(each) for each in said[:position]):
            is_in_the_task = word.endswith("ed") and stem(word) in map(stem, words(task))
            if is_in_the_task or (done and not strictly and done not in _NOT_DELIVERY):
                return True
    return False


def _affirms(pattern: Phrases, text: str) -> bool:
    found = pattern.search(text)
    return found is not None and not replying.UNDONE.search(text[: found.start()])
