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
    reads puts carries carrying remains looks looking says said hasn't haven't isn't aren't wasn't won't""")
_PREPOSITIONS = word_set("for on at of to from in with by about after before under")
_PADDING = word_set("""
    actually afternoon already back confirming confirmed currently down finally fyi heads-up however latest morning new
    next officially sadly sorry today tomorrow tonight unfortunately update yesterday week alright well oh ah nah yep
    otherwise since like rather instead separately meanwhile anyway apparently basically luckily thankfully happily
    monday tuesday wednesday thursday friday saturday sunday""")
_VAGUE = word_set("""
    one ones thing things everything nothing everyone nobody both rest stuff time price cost total date
    response reply answer email mail message note call
    way guy guys crew team people lot bit part work plan day days end""")
_SOCIAL = word_set("breakfast lunch dinner drinks coffee birthday")
_ARTICLES = word_set("the a our your their")
_PRONOUNS = word_set("i we you he she it they that this there who which what")


def _base(token: str) -> str:
    return token.lower().replace("’", "'").removesuffix("'s")


def _is_content(token: str) -> bool:
    word = _base(token)
    return word[0].isalpha() and not (word in STOP_WORDS or word in _VERBS or word in _PADDING)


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


def _phrase(tokens: list[str], people: Collection[str], most_skipped: int = 8) -> str:
    kept: list[str] = []
    for number, token in enumerate(tokens):
        if _is_content(token):
            if _base(token) not in people:
                kept.append(re.sub(r"['’]s$", "", token))
        elif kept or number >= most_skipped or not token[0].isalpha() or _base(token) == "my":
            break
    if len(kept) > 1 and re.fullmatch(r"[a-z]{3,}[^e]ed", kept[-1]):
        kept.pop()
    if all(word.lower() in _VAGUE or word.lower() in _SOCIAL for word in kept):
        return ""
    return " ".join(kept[-_MOST_WORDS:])[:MAX_TOPIC]
