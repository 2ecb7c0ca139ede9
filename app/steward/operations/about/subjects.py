"""Finding what the owner means, and the messages, claims and items that belong to it."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from steward.base.errors import BadInput, NotFound
from steward.evidence import identity_links, messages
from steward.evidence.message import StoredMessage
from steward.evidence.threads import without_prefixes
from steward.ledger.listing import Item, get_item, list_items
from steward.memory import catalogue, claims, projects
from steward.memory.catalogue import Entry
from steward.memory.claim_text import names
from steward.memory.claims import Claim
from steward.memory.pages.material import Material
from steward.operations.about.summary import SubjectKind
from steward.store.home import Home
from steward_protocol.language.words import STOP_WORDS, folded, folded_words

MAX_NAME = 1000
_MOST_MESSAGES = 60
_MOST_CHOICES = 6
_AMONG = "IN (SELECT value FROM json_each(?))"
_A_THREAD = re.compile(r"\A(?:the )?(?:thread (?:about|on) (.+)|(.+) (?:thread|conversation))\Z", re.IGNORECASE)


@dataclass(frozen=True)
class Subject:
    kind: SubjectKind
    title: str
    messages: list[StoredMessage]
    """The latest, oldest first."""
    claims: list[Claim]
    """Those that stand."""
    items: list[Item]
    spellings: tuple[str, ...] = ()
    """Folded. If there are any, a message counts only where it or its subject line uses one."""
    notices: tuple[str, ...] = ()


def find(home: Home, wanted: str) -> Subject:
    wanted = " ".join(wanted.split())
    if not folded(wanted) or len(wanted) > MAX_NAME or not wanted.isprintable():
        raise BadInput(f"Name a person, a project, a thread or an item, in at most {MAX_NAME:,} plain characters.")
    finders: Sequence[Callable[[Home, str], Subject | None]] = (_item, _by_ref, _page, _person, _thread_by_subject)
    if thread := _A_THREAD.match(wanted):
        wanted, finders = thread[1] or thread[2], (_thread_by_subject, _page, _person)
    for finder in finders:
        if subject := finder(home, wanted):
            return subject
    raise NotFound(
        f"No person, project, thread or item is called {wanted[:80]!r}.",
        step="`steward search` finds its messages, and `steward about REF` takes one of their refs.",
        web_step="Search for its words instead.",
    )


def _item(home: Home, wanted: str) -> Subject | None:
    if not (number := re.fullmatch(r"(?:item[: ]|#)?([0-9]{1,18})", wanted)):
        return None
    item = get_item(home, number[1])
    raised = [message for ref in item.sources if (message := messages.find(home, ref))]
    thread = _latest(home, {each.id for message in raised for each in _thread_of(home, message)})
    return Subject("item", item.title, thread, _claims_citing(home, thread), [item])


def _by_ref(home: Home, wanted: str) -> Subject | None:
    return _thread(home, [messages.get(home, wanted)]) if wanted.startswith(("mail:", "slack:")) else None


def _page(home: Home, wanted: str) -> Subject | None:
    try:
        page = catalogue.find(home, wanted)
    except NotFound:
        return None
    if page.party:
        return _of_person(home, page.party, page.title, page)
    project = next((each for each in projects.list_projects(home) if each.id == page.id), None)
    return _of_project(home, page, project.all_names) if project else None


def _person(home: Home, wanted: str) -> Subject | None:
    """By an address, or by part of a name that only one person has. They need not have a page."""
    material, given = Material(home), set(folded_words(wanted))
    found = {
        (page.title if page else name or party, page.party if page else party): page
        for party, name in home.db.execute("SELECT id, name FROM parties WHERE id NOT IN (SELECT identity FROM owner)")
        for page in [material.people.get(party)]
        if party.lower() == wanted.lower() or given <= set(folded_words(page.title if page else name.partition("@")[0]))
    }
    found = {person: page for person, page in found.items() if page} or found
    if len(found) > 1:
        choices = " or ".join(f"{name} ({party})" for name, party in sorted(found)[:_MOST_CHOICES])
        raise BadInput(f"{wanted!r} could be {choices}. Give the full name or the address.")
    return next((_of_person(home, party or "", name, page) for (name, party), page in found.items()), None)


def _of_person(home: Home, party: str, name: str, page: Entry | None) -> Subject:
    identities = identity_links.identities_of(home, party)
    rows = home.db.execute(
        f"SELECT id FROM messages WHERE sender {_AMONG} UNION SELECT message FROM sent_to WHERE party {_AMONG}",
        (json.dumps(sorted(identities)),) * 2,
    )
    exchanged = _latest(home, {message for (message,) in rows})
    said = _claims_on(home, page) if page else []
    said += [claim for claim in _claims_citing(home, exchanged) if claim not in said and claim.author in identities]
    return Subject(
        "person", name, exchanged, said, [each for each in list_items(home) if each.counterparty in identities]
    )


def _of_project(home: Home, page: Entry, known_as: Sequence[str]) -> Subject:
    material, spellings = Material(home), tuple(map(folded, known_as))
    found = {
        message
        for name in spellings
        for message, text in home.db.execute(
            "SELECT id, subject || ' ' || text AS said FROM messages WHERE NOT bulk AND said LIKE ? "
            "ORDER BY at DESC LIMIT ?",
            (f"%{max(name.split(), key=len)}%", 10 * _MOST_MESSAGES),
        )
        if names(folded(text), name)
    }
    # Naming a project does not earn a stranger a place in its summary.
    trusted = [each for each in _latest(home, found) if material.source(each).trust != "stranger"]
    said = [claim for claim in _claims_on(home, page) if claim.trust != "stranger"]
    return Subject("project", page.title, trusted, said, material.open_on.get(page.name, []), spellings)


def _thread_by_subject(home: Home, wanted: str) -> Subject | None:
    """The thread whose subject line has just these words, or else the latest that has them all and a reply."""
    given = _telling(wanted)
    rows = home.db.execute(
        "SELECT id, subject FROM messages WHERE state = 'present' AND venue IN ('mail', 'channel') AND subject LIKE ? "
        "ORDER BY bulk, at DESC",
        (f"%{max(filter(str.isascii, given), key=len, default='')}%",),
    )
    by_subject: dict[str, list[int]] = {}
    for message, subject in rows:
        if given <= set((line := folded(without_prefixes(subject))).split()):
            by_subject.setdefault(line, []).append(message)
    if not by_subject:
        return None
    chosen, *others = sorted(by_subject, key=lambda each: (_telling(each) != given, len(by_subject[each]) < 2))
    notices = (f"Other threads with these words: {'; '.join(others[:_MOST_CHOICES])}.",) if others else ()
    members = _latest(home, set(by_subject[chosen]))
    return _thread(home, members, notices)


def _telling(text: str) -> set[str]:
    return set(folded_words(text)) - STOP_WORDS or set(folded_words(text))


def _thread(home: Home, members: list[StoredMessage], notices: tuple[str, ...] = ()) -> Subject:
    is_channel = len(members) > 1 and members[0].venue == "channel"
    starts = {each.conversation: each for each in members}.values()
    found = members if is_channel else [each for message in starts for each in _thread_of(home, message)]
    thread = _latest(home, {each.id for each in found})
    refs = {each.ref for each in thread}
    items = [item for item in list_items(home) if not refs.isdisjoint(item.sources)]
    title = without_prefixes(members[0].subject) or "A conversation"
    return Subject("thread", title, thread, _claims_citing(home, thread), items, notices=notices)


def _thread_of(home: Home, message: StoredMessage) -> list[StoredMessage]:
    """A mail's conversation, a chat message's replies, or else the chat around it."""
    if message.venue == "mail":
        return messages.around(home, message, before=_MOST_MESSAGES, after=_MOST_MESSAGES)
    rows = home.db.execute(
        "SELECT id FROM messages WHERE conversation = ?1 AND ?2 IN (ref, parent)",
        (message.conversation, message.parent or message.ref),
    )
    replies = messages.by_id(home, [each for (each,) in rows])
    return replies if len(replies) > 1 else messages.around(home, message, before=2, after=4)


def _latest(home: Home, ids: set[int]) -> list[StoredMessage]:
    """A message that is dated in the future counts as the oldest."""
    rows = home.db.execute(
        f"SELECT * FROM messages WHERE id {_AMONG} AND state = 'present' "
        "ORDER BY at > ? + 86400, at DESC, id DESC LIMIT ?",
        (json.dumps(list(ids)), home.now().timestamp(), _MOST_MESSAGES),
    )
    return [messages.from_row(row) for row in reversed(rows.fetchall())]


def _claims_on(home: Home, page: Entry) -> list[Claim]:
    return claims.select(home, f"page = ? AND claims.state IN {claims.STANDING} AND NOT archived", (page.name,))


def _claims_citing(home: Home, cited: list[StoredMessage]) -> list[Claim]:
    """What stands now of the matters that these messages reported, even if it was said elsewhere."""
    said = claims.around_messages(home, [each.id for each in cited])
    about_work = (each for each in said if each.kind not in ("contact", "term") and each.topic != "role")
    return [each for each in about_work if each.state in claims.STANDING]
