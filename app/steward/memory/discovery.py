"""Finding projects: in channel names, in names that recur in subjects and text, and in the owner's priorities.

Only the owner and known people count, so that a stranger cannot start or rename a project.
"""

import difflib
import json
import math
from collections.abc import Iterable
from dataclasses import dataclass

from steward.boundary.proposals.progress import mark_pending
from steward.evidence import messages
from steward.evidence.owner import priorities
from steward.memory import catalogue, projects, touched, watermarks
from steward.memory.catalogue import Entry
from steward.memory.claim_text import digest, names
from steward.memory.project_mentions import name_in_priority, names_something_else, sightings
from steward.memory.trust import trusted_parties
from steward.store import audit
from steward.store.home import Home
from steward_protocol.language.words import folded, folded_words

_MESSAGES_AT_ONCE = 1000
_RULED_BY = (
    "SELECT id, people, dropped_at FROM priorities",
    "SELECT * FROM identity_links",
    "SELECT identity FROM owner",
    "SELECT total(full_member) FROM parties",
)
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
    senders: int
    involving_the_owner: int
    """Conversations in chat, or in mail that is the owner's or meant for them."""

    def is_project(self, *, prioritised: bool) -> bool:
        if self.called_a_project >= 2 or self.in_channel >= (3 if self.in_text + self.subjects else 10):
            return True
        if prioritised:
            return self.in_text + self.subjects + self.in_channel >= 2
        recurs = self.in_text >= 3 and self.conversations >= 3 and self.subjects >= (2 if " " in self.name else 3)
        # One sender's regular mail repeats its words, as a template does.
        is_shared = self.involving_the_owner >= 2 and (self.senders >= 2 or " " in self.name)
        return recurs and is_shared and not names_something_else(self.name)


def discover(home: Home) -> None:
    """Looks at the names in new messages, or at all names once priorities, links or workspaces have changed."""
    _sight_new_messages(home)
    sighted = touched.read(home, "sighting")
    stamp = digest(ascii([tuple(row) for query in _RULED_BY for row in home.db.execute(query)]))
    is_ruled_as_before = watermarks.read(home, "discovered") == stamp
    if is_ruled_as_before and not sighted:
        return
    known = json.dumps(sorted(trusted_parties(home)))
    earned = _earned(home, known, _free_names(home, sighted) if is_ruled_as_before else None)
    with home.transaction():
        before = _taken(home)
        taken = set(before)
        for name, written in earned.items():
            if _is_free(name, taken):
                _adopt(home, name, written, taken)
        _start_for_priorities(home, taken)
        _follow_renamings(home, known)
        if _taken(home) != before:
            add_aliases(home)
            judge_again(home, _taken(home) - before)
        touched.clear(home, "sighting", sighted)
        watermarks.write(home, "discovered", stamp)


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


def _is_free(name: str, taken: set[str]) -> bool:
    return not any(names(each, name) or names(name, each) for each in taken)


def _free_names(home: Home, message_ids: Iterable[int]) -> list[str]:
    rows = home.db.execute(
        "SELECT DISTINCT name FROM sightings WHERE message IN (SELECT value FROM json_each(?))",
        (json.dumps(list(message_ids)),),
    )
    taken = _taken(home)
    return [name for (name,) in rows if _is_free(name, taken)]


def _candidates(home: Home, known: str, among: list[str] | None) -> list[Candidate]:
    """Channels first, then names of several words, then the commonest: the first to be taken shuts out its parts."""
    rows = home.db.execute(
        "SELECT name, coalesce(max(iif(place = 'text', written, NULL)), max(written)), sum(place = 'channel'), "
        "sum(place = 'called'), sum(place = 'text'), count(DISTINCT iif(place = 'subject', conversation, NULL)), "
        "count(DISTINCT conversation), count(DISTINCT sender), "
        "count(DISTINCT iif(own OR venue != 'mail' OR addressing != 'broadcast', conversation, NULL)) "
        f"FROM sightings JOIN messages ON id = message WHERE {_TRUSTED} AND NOT (automatic AND venue = 'mail') "
        f"{'' if among is None else 'AND name IN (SELECT value FROM json_each(:among))'} "
        "GROUP BY name HAVING count(*) > 1",
        {"known": known, "among": json.dumps(among)},
    )
    return sorted(
        (Candidate(*row) for row in rows),
        key=lambda each: (not each.in_channel, " " not in each.name, -each.conversations, each.name),
    )


def _earned(home: Home, known: str, among: list[str] | None = None) -> dict[str, str]:
    """The names that the messages show to be projects, each as it is written."""
    people, firms = _people_and_firms(home)
    stated = [folded(each.text) for each in priorities.active(home)]

    def is_someone(name: str) -> bool:
        parts = name.split()
        return people.issuperset(parts) or "".join(parts) in firms or parts[0] in firms

    # Most mail names a person, and counting every use of that name would grow with the mailbox.
    called = "SELECT 1 FROM sightings WHERE name = ? AND place IN ('channel', 'called')"
    among = among and [name for name in among if not is_someone(name) or home.db.execute(called, (name,)).fetchone()]
    earned = {}
    for each in _candidates(home, known, among):
        if not each.is_project(prioritised=any(names(text, each.name) for text in stated)):
            continue
        if each.in_channel or each.called_a_project or not (is_someone(each.name) or _is_an_ordinary_word(home, each)):
            earned[each.name] = each.written
    return earned


def _is_an_ordinary_word(home: Home, candidate: Candidate) -> bool:
    """Subjects and headings put capitals on ordinary words, which elsewhere are written without."""
    if " " in candidate.name:
        return False
    enough = max(2, math.ceil(candidate.in_text / 5))
    in_lower_case = home.db.execute(
        "SELECT 1 FROM messages WHERE venue = 'mail' AND instr(text, ?) LIMIT ?", (f" {candidate.name} ", enough)
    ).fetchall()
    return len(in_lower_case) == enough


def _start_for_priorities(home: Home, taken: set[str]) -> None:
    """A priority that names no project starts one."""
    people, firms = _people_and_firms(home)
    for priority in priorities.active(home):
        if not any(names(folded(priority.text), name) for name in taken):
            written = name_in_priority(priority.text, people | firms)
            if written and not any(names(name, folded(written)) for name in taken):
                _adopt(home, folded(written), written, taken)


def drop_unearned_projects(home: Home) -> None:
    """Remove the projects that today's rules would not find, unless the owner has written on or named them."""
    earned = _earned(home, json.dumps(sorted(trusted_parties(home))))
    stated = folded(" ".join(each.text for each in priorities.active(home)))
    for project in projects.list_projects(home):
        is_the_owners = home.db.execute(
            "SELECT 1 FROM pages WHERE id = ?1 AND notes || properties != '' "
            "UNION SELECT 1 FROM project_names WHERE page = ?1 AND by_owner "
            "UNION SELECT 1 FROM line_corrections WHERE page = ?1 "
            "UNION SELECT 1 FROM claims WHERE page = ?2 AND (message IS NULL OR state = 'retracted')",
            (project.id, project.page),
        ).fetchone()
        if not (is_the_owners or any(each in earned or names(stated, each) for each in map(folded, project.all_names))):
            with home.transaction() as db:
                db.execute("DELETE FROM project_names WHERE page = ?", (project.id,))
                catalogue.absorb(home, catalogue.by_id(home, project.id), catalogue.find(home, catalogue.OTHER_MATTERS))
                audit.record(home, "project_dropped", page=project.id)


def _adopt(home: Home, name: str, written: str, taken: set[str]) -> None:
    spelt_otherwise = (projects.page_named(home, each) for each in taken if _is_respelling(name, each))
    if page := next(filter(None, spelt_otherwise), None):
        projects.give_name(home, page, written)
    else:
        audit.record(home, "project_found", page=projects.start(home, written).id)
    taken.add(name)


def _follow_renamings(home: Home, known: str) -> None:
    rows = home.db.execute(
        "SELECT formerly, written FROM sightings INDEXED BY sightings_of_renamings CROSS JOIN messages ON id = message "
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
    rows = home.db.execute(
        "SELECT name FROM parties WHERE written_to OR full_member UNION SELECT name FROM owner "
        "UNION SELECT title FROM pages WHERE kind = 'person'"
    )
    people = {word for (name,) in rows if "@" not in name for word in folded_words(name)}
    own = home.db.execute("SELECT identity FROM owner")
    return people, {label for (identity,) in own for label in identity.partition("@")[2].split(".")[:-1]}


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
