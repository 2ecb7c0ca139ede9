"""Finding projects: in channel names, in names that recur in subjects and text, and in the owner's priorities.

Only the owner and known people count, so that a stranger cannot start or rename a project.
"""

import difflib
import json
from dataclasses import dataclass

from steward.boundary.proposals.progress import mark_pending
from steward.evidence import messages
from steward.evidence.owner import priorities
from steward.memory import catalogue, projects, watermarks
from steward.memory.catalogue import Entry
from steward.memory.claim_text import names
from steward.memory.project_mentions import proper_names, sightings
from steward.memory.trust import trusted_parties
from steward.store import audit
from steward.store.home import Home
from steward_protocol.language.words import folded, folded_words

_MESSAGES_AT_ONCE = 1000
_TRUSTED = "(own OR (NOT dmarc_failed AND sender IN (SELECT value FROM json_each(:known))))"


@dataclass(frozen=True)
class Candidate:
    """A name, with the number of messages that use it in each way."""

    name: str
    written: str
    in_channel: int
    called_a_project: int
    in_text: int
    subjects: int
    conversations: int

    def is_project(self, *, prioritised: bool) -> bool:
        if self.called_a_project >= 2 or self.in_channel >= (3 if self.in_text + self.subjects else 10):
            return True
        if prioritised:
            return self.in_text + self.subjects + self.in_channel >= 2
        return self.in_text >= 3 and self.conversations >= 3 and self.subjects >= (2 if " " in self.name else 3)


def discover(home: Home) -> None:
    _sight_new_messages(home)
    known = json.dumps(sorted(trusted_parties(home)))
    candidates = _candidates(home, known)
    people, firms = _people_and_firms(home)
    stated = {folded(name) for each in priorities.active(home) for name, _, _ in proper_names(each.text)}
    with home.transaction():
        before = _taken(home)
        taken = set(before)
        for candidate in candidates:
            prioritised = any(names(each, candidate.name) for each in stated)
            if candidate.name in taken or not candidate.is_project(prioritised=prioritised):
                continue
            someone = people.issuperset(candidate.name.split()) or candidate.name.replace(" ", "") in firms
            if someone and not (candidate.in_channel or candidate.called_a_project):
                continue
            if not any(names(name, candidate.name) or names(candidate.name, name) for name in taken):
                _adopt(home, candidate, taken)
        _follow_renamings(home, known)
        if _taken(home) != before:
            add_aliases(home)
            judge_again(home, _taken(home) - before)


def add_aliases(home: Home) -> set[str]:
    """Add other spellings of each project's name, and its first word where that alone means the project."""
    taken, added = _taken(home), set[str]()
    people, _ = _people_and_firms(home)
    for project in projects.list_projects(home):
        page, name = catalogue.by_id(home, project.id), folded(project.name)
        if " " not in name:
            continue
        seen = dict(
            home.db.execute(
                "SELECT DISTINCT name, written FROM sightings WHERE name GLOB ?", (f"{name[:2]}*",)
            ).fetchall()
        )
        aliases = [written for other, written in seen.items() if _is_respelling(other, name)]
        first = name.split()[0]
        shared = any(other.split()[:1] == [first] for other in taken - set(map(folded, project.all_names)))
        if len(first) > 3 and not shared and first not in people | taken and _stands_for(home, first, name):
            aliases.append(first.title())
        for alias in aliases:
            if folded(alias) not in taken | added:
                projects.give_name(home, page, alias)
                added.add(folded(alias))
    return added


def judge_again(home: Home, new_names: set[str]) -> None:
    """Messages that were judged before a name was known may belong on its page."""
    for name in new_names:
        rows = home.db.execute(
            "SELECT id, subject || ' ' || text FROM messages JOIN progress ON message = id AND job = 'memory' "
            "WHERE NOT bulk AND (subject || ' ' || text) LIKE ?",
            (f"%{max(name.split(), key=len)}%",),
        ).fetchall()
        mark_pending(home, "memory", [message for message, text in rows if names(folded(text), name)])


def drop_nameless_projects(home: Home) -> None:
    """A project's name is erased with the last message that gave it. What else its page held is kept."""
    for project in projects.list_projects(home):
        if projects.page_named(home, project.name) is None:
            page = catalogue.by_id(home, project.id)
            home.db.execute(
                "DELETE FROM project_names WHERE page = ? AND NOT by_owner AND NOT former "
                "AND name NOT IN (SELECT name FROM sightings)",
                (page.id,),
            )
            left = [name for name in (*project.former_names, *project.aliases) if projects.page_named(home, name)]
            if left:
                projects.give_name(home, catalogue.retitle(home, page, left[0]), left[0])
            else:
                catalogue.absorb(home, page, catalogue.find(home, catalogue.OTHER_MATTERS))


def _sight_new_messages(home: Home) -> None:
    while rows := home.db.execute(
        "SELECT * FROM messages WHERE id > ? ORDER BY id LIMIT ?",
        (int(watermarks.read(home, "sighted") or 0), _MESSAGES_AT_ONCE),
    ).fetchall():
        found = [
            (message.id, *sighting)
            for message in map(messages.from_row, rows)
            if not message.bulk
            for sighting in sightings(message)
        ]
        with home.transaction() as db:
            db.executemany(
                "INSERT OR IGNORE INTO sightings SELECT id, ?2, ?3, ?4, ?5 FROM messages "
                "WHERE id = ?1 AND state = 'present'",
                found,
            )
            watermarks.write(home, "sighted", str(rows[-1]["id"]))


def _candidates(home: Home, known: str) -> list[Candidate]:
    """Channels first, then names of several words, then the commonest: the first to be taken shuts out its parts."""
    rows = home.db.execute(
        "SELECT name, coalesce(max(iif(place = 'text', written, NULL)), max(written)), sum(place = 'channel'), "
        "sum(place = 'called'), sum(place = 'text'), count(DISTINCT iif(place = 'subject', conversation, NULL)), "
        f"count(DISTINCT conversation) FROM sightings JOIN messages ON id = message WHERE {_TRUSTED} "
        "GROUP BY name HAVING count(*) > 1",
        {"known": known},
    )
    return sorted(
        (Candidate(*row) for row in rows),
        key=lambda each: (not each.in_channel, " " not in each.name, -each.conversations, each.name),
    )


def _adopt(home: Home, candidate: Candidate, taken: set[str]) -> None:
    spelt_otherwise = (projects.page_named(home, name) for name in taken if _is_respelling(candidate.name, name))
    if page := next(filter(None, spelt_otherwise), None):
        projects.give_name(home, page, candidate.written)
    else:
        audit.record(home, "project_found", page=projects.start(home, candidate.written).id)
    taken.add(candidate.name)


def _follow_renamings(home: Home, known: str) -> None:
    rows = home.db.execute(
        "SELECT formerly, written FROM sightings JOIN messages ON id = message "
        f"WHERE formerly != '' AND {_TRUSTED} ORDER BY at",
        {"known": known},
    ).fetchall()
    for old, new in rows:
        was, now = projects.page_named(home, old), projects.page_named(home, new)
        decided = home.db.execute(
            "SELECT 1 FROM project_names "
            "WHERE (name = ?1 AND former) OR (by_owner AND (name IN (?1, ?2) OR page = ?3))",
            (folded(old), folded(new), was and was.id),
        ).fetchone()
        page: Entry | None = now or was
        if decided or page is None:
            continue
        if was and was != page:
            catalogue.absorb(home, was, page)
        elif was and folded(was.title) == folded(old):
            page = projects.rename(home, was, new)
        projects.give_name(home, page, old, former=True)
        audit.record(home, "project_renamed", page=page.id, by="message")


def _taken(home: Home) -> set[str]:
    return {name for (name,) in home.db.execute("SELECT name FROM project_names")}


def _people_and_firms(home: Home) -> tuple[set[str], set[str]]:
    """The words of people's names, and the labels of the owner's own mail domains."""
    rows = home.db.execute("SELECT name FROM parties WHERE written_to OR full_member UNION SELECT name FROM owner")
    people = {word for (name,) in rows for word in folded_words(name)}
    own = home.db.execute("SELECT identity FROM owner")
    return people, {label for (identity,) in own for label in identity.partition("@")[2].split(".")}


def _is_respelling(other: str, name: str) -> bool:
    """Such as "centre" for "center". A different number, or a short word, makes it another name."""
    if other == name or " " not in name or len(other.split()) != len(name.split()):
        return False
    differing = [pair for pair in zip(other.split(), name.split(), strict=True) if pair[0] != pair[1]]
    first, second = differing[0]
    return (
        len(differing) == 1
        and (first + second).isalpha()
        and first[:3] == second[:3]
        and difflib.SequenceMatcher(None, first, second).ratio() > 0.82
    )


def _stands_for(home: Home, word: str, name: str) -> bool:
    """Whether the word is sometimes used alone, and mostly as part of the name."""
    rows = home.db.execute(
        "SELECT subject || ' ' || text AS said FROM messages WHERE NOT bulk AND said LIKE ? ORDER BY id DESC LIMIT 500",
        (f"%{word}%",),
    )
    uses = [text for text in (folded(said) for (said,) in rows) if names(text, word)]
    in_full = sum(names(text, name) for text in uses)
    alone = sum(names(text.replace(name, ""), word) for text in uses)
    return alone >= 2 and in_full * 2 >= len(uses)
