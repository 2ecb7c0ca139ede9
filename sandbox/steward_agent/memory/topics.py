"""Naming what a clause is about, in its own words."""

import re
from collections.abc import Collection

from steward_protocol.language.words import STOP_WORDS, word_set
from steward_protocol.memory import MAX_TOPIC

IDENTIFIER = re.compile(
    r"(?<![\w/-])(?!(?:mid|pre|post|top|sub|level|day|week|covid|utf|under|over)-)[a-z]{2,6}-\d{1,6}(?![\w-])", re.I
)
_TOKEN = re.compile(r"(?<!_['’])[^\W_]+(?:[-&'’][^\W_]+)*|[,;:()]")
_OF_WHAT = re.compile(
    r"(?:the )?(?P<aspect>deadline|date|budget|cost|price|fee) (?:for|of) (?P<thing>.+)", re.IGNORECASE
)
_MOST_WORDS = 4

_VERBS = word_set("""
    is are was were be been being has have had got gets get will would came comes come went goes go sits stands
    reads put puts keep let's remains looks looking says said hasn't haven't isn't aren't wasn't won't""")
_PREPOSITIONS = word_set("for on at of to from in with by about after before under")
_PADDING = word_set("""
    actually afternoon already back confirming confirmed currently down finally fyi heads-up however latest morning new
    next officially sadly sorry today tomorrow tonight unfortunately update yesterday week alright well oh ah nah yep
    otherwise since like rather instead separately meanwhile anyway apparently basically luckily thankfully happily
    monday tuesday wednesday thursday friday saturday sunday read reminder important urgent per pm noon""")
_VAGUE = word_set("""
    one ones thing things everything nothing everyone nobody both rest stuff time price cost total date
    response reply answer email mail message note call
    way guy guys crew team people lot bit part work plan day days end""")
_SOCIAL = word_set("breakfast lunch dinner drinks coffee birthday")
# Words that count or point, and name nothing.
_QUANTIFIERS = word_set("""
    none another many several various numerous multiple every little less least one two three four five six seven eight
    nine ten following attached enclosed above aforementioned said last previous prior recent upcoming additional""")
# Things of which every mailbox holds many, so that only the mail's subject can say which is meant.
_GENERIC = word_set("""
    meeting meetings mtg session conference event class interview presentation deal deals transaction transactions
    agreement agreements contract contracts amendment problem issue issues change changes request document documents
    attachment file files extension terms form letter report memo draft version filing amount payment funds invoice
    order bid final revised updated telephonic weekly monthly annual""")
_NOT_ADVERBS = word_set("daily hourly quarterly yearly supply assembly family rally italy monopoly anomaly tally")
_ARTICLES = word_set("the a our your their")
_PRONOUNS = word_set("i we you he she it they that this there who which what")
_NOT_CONTENT = (STOP_WORDS, _VERBS, _PADDING, _QUANTIFIERS)


def _base(token: str) -> str:
    return token.lower().replace("’", "'").removesuffix("'s")


def _is_content(token: str) -> bool:
    word = _base(token)
    is_adverb = word.endswith("ly") and word not in _NOT_ADVERBS and word not in _GENERIC
    return word[0].isalpha() and not (is_adverb or any(word in each for each in _NOT_CONTENT))


def is_generic(topic: str) -> bool:
    return all(word in _GENERIC or word in _VAGUE for word in topic.lower().split())


def heading_of(subject: str, people: Collection[str]) -> str:
    """What a mail's subject is about: its first words that name more than "meeting" or "update"."""
    parts = re.split(r" [-–—] |[:;,(]| (?:for|with|on|re) ", subject)
    phrases = (object_of(part.strip(" _"), people) for part in parts if len(part.split()) <= _MOST_WORDS + 1)
    return next((phrase for phrase in phrases if not is_generic(phrase)), "")


def identifiers(text: str) -> str:
    """Such as "INC-204 and INC-207"."""
    return " and ".join(list(dict.fromkeys(found.upper() for found in IDENTIFIER.findall(text)))[:3])


def subject_of(before: str, people: Collection[str]) -> str:
    """What the words before a verb are about: "the roof survey for the annex is" gives "roof survey"."""
    tokens = _TOKEN.findall(before)
    while tokens and not _is_content(tokens[-1]):
        if _base(tokens.pop()).split("'")[0] in _PRONOUNS:
            return ""
    start = len(tokens)
    while start and (_is_content(tokens[start - 1]) or _base(tokens[start - 1]) in _PREPOSITIONS | _ARTICLES):
        start -= 1
    # "My train" and "my dentist" are the writer's own life, not the work.
    if start and _base(tokens[start - 1]).split("'")[0] in {"my", *_PRONOUNS} - {"that", "this"}:
        return ""
    if start and tokens[start - 1].lower() == "per":
        return ""
    # In "they will be hosting the review", the words after "be" are no subject.
    if 0 < start < len(tokens) and _base(tokens[start - 1]) in _VERBS and tokens[start].endswith(("ing", "ed")):
        return ""
    # In "they read and signed the lease", the word after "and" is a second verb.
    if 1 < start < len(tokens) and tokens[start - 1] == "and" and tokens[start].endswith("ed"):
        start += 1
    if whose := _OF_WHAT.fullmatch(" ".join(tokens[start:])):
        return f"{object_of(whose['thing'], people)} {whose['aspect'].lower()}".strip()[-MAX_TOPIC:]
    # In "the lab confirms the sample passed", an article after a plain word starts the real subject.
    for at in range(len(tokens) - 1, start, -1):
        if _base(tokens[at]) in _ARTICLES and _is_content(tokens[at - 1]):
            return _phrase(tokens[at:], people)
    return _phrase(tokens[start:], people)


def object_of(after: str, people: Collection[str]) -> str:
    """What the words after a verb are about: "the signed lease from legal" gives "signed lease"."""
    return _phrase(_TOKEN.findall(after)[:8], people, most_skipped=2)


def _complement(tokens: list[str], head: str, people: Collection[str]) -> str:
    after = tokens[tokens.index(head) + 1 :] if head in tokens else []
    is_linked = len(after) > 1 and after[0] in ("of", "for") and head.lower() not in _VAGUE | _SOCIAL
    whose = _phrase(after[1:5], people, most_skipped=1) if is_linked else ""
    return whose and f"{head} {after[0]} {whose}"


def _phrase(tokens: list[str], people: Collection[str], most_skipped: int = 8) -> str:
    kept: list[str] = []
    for number, token in enumerate(tokens):
        if _is_content(token):
            if _base(token) not in people:
                kept.append(re.sub(r"['’]s$", "", token))
        elif kept or number >= most_skipped or not token[0].isalpha() or _base(token) == "my":
            break
    # One word says little, so "sale" is given as "sale of Elm House".
    if len(kept) == 1 and (whose := _complement(tokens, kept[0], people)):
        return whose[:MAX_TOPIC]
    if len(kept) > 1 and re.fullmatch(r"[a-z]{3,}[^e]ed", kept[-1]):
        kept.pop()
    if len(kept) == 1 and re.fullmatch(r"[A-Za-z]{3,}[^e]ed", kept[0]):
        return ""
    if all(word.lower() in _VAGUE or word.lower() in _SOCIAL for word in kept):
        return ""
    return " ".join(kept[-_MOST_WORDS:])[:MAX_TOPIC]
