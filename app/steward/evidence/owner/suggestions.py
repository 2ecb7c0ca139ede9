"""Priorities that the owner might state, from the names that recur in their own recent messages."""

import re
from collections import defaultdict

from steward.base.clock import DAY
from steward.evidence.names import display_name
from steward.evidence.places import is_a_place
from steward.evidence.threads import without_prefixes
from steward.store.home import Home
from steward_protocol.language.words import folded, words

_MESSAGES_READ = 300
_LEAST_OCCASIONS = 2
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][\w&-]{2,30}(?: [A-Z][\w&-]{0,30}){0,2}")
_CALENDAR = re.compile(
    r"(?:mon|tues?|wed|wednes|thu|thurs?|fri|sat|satur|sun)(?:day)?s?|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|"
    r"may|june?|july?|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|eod|eow|cob|asap|fyi"
)


def suggest_priorities(home: Home, limit: int = 3) -> list[str]:
    """Proper names first, then threads and channels, by the number of occasions on which the owner wrote of them."""
    rows = home.db.execute(
        "SELECT conversation, at, venue, subject, substr(text, 1, 2000) AS text FROM messages "
        "WHERE sender IN (SELECT identity FROM owner) AND own AND state = 'present' ORDER BY at DESC LIMIT ?",
        (_MESSAGES_READ,),
    ).fetchall()
    people = home.db.execute(
        "SELECT id, name FROM parties WHERE written_to OR full_member UNION SELECT identity, name FROM owner UNION "
        "SELECT * FROM (SELECT sender, sender_name FROM messages WHERE NOT bulk ORDER BY at DESC LIMIT 2000)"
    )
    person_words = {word for party, name in people for word in words(display_name(name, party))}
    own = home.db.execute("SELECT identity FROM owner")
    person_words.update(label for (identity,) in own for label in identity.partition("@")[2].split("."))
    names: dict[str, set[tuple[str, int]]] = defaultdict(set)
    places: dict[str, set[tuple[str, int]]] = defaultdict(set)
    for row in rows:
        occasion = (row["conversation"], row["at"] // DAY)
        for name in _NAME.findall(row["text"]):
            if not any(word in person_words or _CALENDAR.fullmatch(word) for word in words(name)):
                names[name].add(occasion)
        place = without_prefixes(row["subject"])[:80]
        is_telling = row["venue"] == "channel" or (row["venue"] == "mail" and " " in place)
        if is_telling and not person_words.issuperset(words(place)):
            places[place].add(occasion)
    # A name that seldom heads a mail or comes up in chat is a place, a regulator or a line of a signature.
    headings = [folded(row["subject"] if row["venue"] == "mail" else row["text"]) for row in rows]
    names = {name: occasions for name, occasions in names.items() if _is_a_matter(name, headings)}

    chosen: list[str] = []
    for occasions, least in ((names, _LEAST_OCCASIONS), (places, 1)):
        for candidate in sorted(occasions, key=lambda each: -len(occasions[each])):
            if len(chosen) == limit or len(occasions[candidate]) < least:
                break
            if not _words(candidate) & _words(" ".join(chosen)):
                chosen.append(candidate)
    return chosen


def _is_a_matter(name: str, headings: list[str]) -> bool:
    if is_a_place(name) or (" " not in name and name.isupper()):
        return False
    return sum(f" {folded(name)} " in f" {each} " for each in headings) >= _LEAST_OCCASIONS


def _words(text: str) -> set[str]:
    return {word for word in words(text) if len(word) > 2}
