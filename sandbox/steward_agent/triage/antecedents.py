"""Finding what a message is about, and what its "it", "them" or "him" stands for."""

import re
from itertools import takewhile

from steward_agent.triage.acts import Act
from steward_agent.triage.conversation import Turn
from steward_agent.triage.gists import cut_to, plain
from steward_agent.triage.inflection import base_of_past
from steward_agent.triage.replies import documents
from steward_agent.triage.topics import things, topic
from steward_agent.triage.vocabulary.asking import SMALL_TALK
from steward_agent.triage.vocabulary.verbs import EMPTY_WORDS, FINITE_VERBS, PLAIN_VERBS
from steward_agent.triage.vocabulary.wording import EMPTY_SUBJECT_WORDS, PREPOSITIONS, REPLY_PREFIX
from steward_protocol.language.words import STOP_WORDS, stem, words

MOST_SUBJECT_WORDS = 7

_NOUN_PHRASE = re.compile(
    r"(?i)(?=(?:^|(?P<before>\S+) )(?:the|an?|my|our|your|their) (?P<nouns>(?:[\w'&/$-]+ ?){1,5}))"
)
_PLURAL_SUBJECT = re.compile(r"(?i)(?:[\w-]+ ){0,2}[\w-]+s(?= (?:are|were|have|need|keep)(?:n't)?\b)")
_NAME = re.compile(
    r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)?|^[A-Z][a-z]+(?: [A-Z][a-z]+)?(?= (?:is|has|was|\w+ed|\w+s)\b)"
)
_ITS_READERS = re.compile(r"(?i)\ball (?:staff|employees|hands|users)\b(?= must| please|\W*$)")
_NOT_NOUNS = STOP_WORDS | FINITE_VERBS | PREPOSITIONS | PLAIN_VERBS | EMPTY_WORDS | {"due", "expires", "keeps"}
_EMPTY_STEMS = frozenset(map(stem, EMPTY_SUBJECT_WORDS))


def subject_of(turn: Turn) -> str:
    """A few words of a mail's subject, or else of its file's name. Empty if they name nothing, like "Question"."""
    if turn.message.venue != "mail":
        return ""
    files = (name.rpartition(".")[0].replace("_", " ") for name in documents(turn))
    subject = plain(REPLY_PREFIX.sub("", turn.message.subject[:300]).strip() or next(files, "")[:300]).strip(" .!?:-")
    subject = subject.capitalize() if subject.isupper() and len(subject.split()) > 2 else subject
    # In "Staff parking plan" every word might be a verb.
    rest = _ITS_READERS.sub("", subject)
    names_something = things(rest) - _EMPTY_STEMS or len(topic(rest) - _EMPTY_STEMS) >= 2
    return cut_to(subject, MOST_SUBJECT_WORDS) if names_something else ""


def remark_near(act: Act, turn: Turn) -> str:
    """The nearest other words that name something: in the act's message, or else in the messages just before it."""
    own = _sentences_before(act, turn)[::-1] + [each.point for each in turn.sentences[:6]]
    earlier = [each.point for source in turn.exchange[:-4:-1] for each in source.sentences[:3]]
    texts = (text for text in (*own, *earlier) if act.words[:12].rstrip(".?") not in text)
    remarks = [cut_to(re.split(r"[,;:?!(]|\.(?: |$)| - ", plain(text))[0], MOST_SUBJECT_WORDS) for text in texts]
    telling = (text for text in remarks if len(things(text) - turn.roll.known) >= 2 and not SMALL_TALK.search(text))
    asked = [each.words for source in turn.exchange[-1:] if source.sender != turn.sender for each in source.askings]
    return next(telling, "") or max((each for text in asked for each in noun_phrases(text)), key=len, default="")


def noun_phrases(text: str, *, after_prepositions: bool = True) -> list[str]:
    """The things that `text` names with "the", "a" or a possessive, each as "the …"."""
    phrases = []
    for found in _NOUN_PHRASE.finditer(text):
        if found.start() and text[found.start() - 1] != " ":
            continue
        first, *rest = found["nouns"].split()
        nouns = [first, *takewhile(lambda word: word.lower() not in _NOT_NOUNS and not _is_a_verb_form(word), rest)]
        is_wanted = after_prepositions or (found["before"] or "").lower() not in PREPOSITIONS
        if is_wanted and first.lower() not in STOP_WORDS and things(f"the {nouns[-1]}") - _EMPTY_STEMS:
            phrases.append(f"the {' '.join(nouns)}")
    return list(dict.fromkeys(phrases))


def thing_meant(pronoun: str, act: Act, turn: Turn) -> str:
    """After "The printer is jammed", "it" is "the printer". Empty when there is doubt."""
    is_plural = pronoun in {"them", "these", "those"}
    before = _sentences_before(act, turn)
    named = things(subject_of(turn))
    in_the_subject = [each for text in reversed(before) for each in noun_phrases(text) if len(things(each) & named) > 1]
    asked = [each.words for earlier in turn.exchange[-1:] if earlier.sender != turn.sender for each in earlier.askings]
    said = [each.point for earlier in turn.exchange[-1:] if turn.roll.chat for each in earlier.sentences]
    nearest = next((text for text in (*before[:-3:-1], *asked[-1:], *said[-1:]) if things(text) - turn.roll.known), "")
    bare = _PLURAL_SUBJECT.match(nearest)
    if bare and STOP_WORDS.isdisjoint(words(bare[0])):
        candidates = [f"the {bare[0].lower()}"]
    else:
        candidates = noun_phrases(nearest, after_prepositions=False)
    if in_the_subject or len(candidates) == 1:
        meant = (in_the_subject or candidates)[0]
        return meant if _is_plural(meant) == is_plural else ""
    return ""


def person_meant(act: Act, turn: Turn) -> str:
    """Who "him" or "her" is: the one other person whom the nearest words name. Empty when there is doubt."""
    earlier = [each.text for source in turn.exchange[-1:] for each in source.sentences[:3]]
    for text in (*_sentences_before(act, turn)[:-4:-1], " ".join(earlier)):
        names = {name for name in _NAME.findall(text) if _NOT_NOUNS.isdisjoint(words(name))}
        present = {word for party in (turn.sender, *turn.message.addressees) for word in words(party.name)}
        if others := [name for name in names if present.isdisjoint(words(name))]:
            return str(others[0]) if len(others) == 1 else ""
    return ""


def _sentences_before(act: Act, turn: Turn) -> list[str]:
    """What the message says before the act, down to the start of its own sentence."""
    earlier = [each.point for each in takewhile(lambda each: each is not act.sentence, turn.sentences)]
    rest = act.words.partition(" ")[2]
    lead, found, _ = act.sentence.point.partition(rest) if rest else ("", "", "")
    return [*earlier, *([lead.rstrip().rpartition(" ")[0]] if found else [])]


def _is_a_verb_form(word: str) -> bool:
    return word.islower() and (base_of_past(word) is not None or word.endswith(("ed", "ly", "n't")))


def _is_plural(phrase: str) -> bool:
    return phrase.endswith("s") and not phrase.endswith(("ss", "us", "is"))
