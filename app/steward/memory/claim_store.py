"""Storing claims, and bringing their keys, states and flags up to date."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime

from steward.base.clock import instant
from steward.evidence import identity_links
from steward.memory import claims, owner_text
from steward.memory.ageing import aged
from steward.memory.catalogue import OTHER_MATTERS
from steward.memory.claim_text import names
from steward.memory.claims import COPIED_KINDS, Claim
from steward.memory.succession import in_order_said, is_misdated, misdated_first, succession, with_plans_settled
from steward.memory.topics import assign_keys, reference_numbers
from steward.memory.trust import trusted_parties
from steward.store.home import Home
from steward_protocol.language.words import folded

_STATED = ("page", "kind", "topic", "value", "quote", "planned", "revises")
_WORKED_OUT = ("key", "state", "valid_until", "replaced_by", "stale", "archived")


def store(home: Home, **columns: object) -> int:
    """Add a claim. Its page is unsettled until `settle` has run."""
    row = {"key": columns["topic"], **columns}
    (claim,) = home.db.execute(
        f"INSERT INTO claims ({', '.join(row)}) VALUES (:{', :'.join(row)}) RETURNING id", row
    ).fetchone()
    return int(claim)


def remove(home: Home, claim: int) -> None:
    home.db.execute("DELETE FROM claims WHERE id = ?", (claim,))


def update(home: Home, claim: int, **columns: object) -> None:
    """Set a claim's columns. For notes, whose states `settle` does not work out."""
    assignments = ", ".join(f"{name} = :{name}" for name in columns)
    home.db.execute(f"UPDATE claims SET {assignments} WHERE id = :claim", {**columns, "claim": claim})


def change_topic(home: Home, claim: int, topic: str) -> None:
    """The old topic also leaves the key that the claim shares with its history."""
    page, key = home.db.execute(
        "UPDATE claims SET topic = ? WHERE id = ? RETURNING page, key", (topic, claim)
    ).fetchone()
    home.db.execute("UPDATE claims SET key = topic WHERE page = ? AND key = ?", (page, key))
    home.db.execute("UPDATE pages SET unsettled = 1 WHERE name = ?", (page,))


def store_for_message(home: Home, message: int, proposed: Sequence[Claim]) -> int:
    """Replace what was claimed from a message. What is unchanged keeps its id, and what the owner corrected stays."""
    anchored = {topic for (topic,) in home.db.execute("SELECT topic FROM claims WHERE anchor = ?", (message,))}
    new = {_stated(claim): claim for claim in proposed}
    corrected = []
    for old in claims.select(home, "message = ?", (message,)):
        unchanged = new.pop(_stated(old), None)
        if old.state == "retracted" or old.topic in anchored:
            corrected.append(old.quote)
        elif not unchanged:
            remove(home, old.id)
    added = [claim for claim in new.values() if not any(_overlap(claim.quote, quote) for quote in corrected)]
    for claim in added:
        columns = {name: getattr(claim, name) for name in (*_STATED, "text", "message", "author", "trust")}
        store(home, **columns, said_at=claim.said_at.timestamp())
    return len(added)


def _stated(claim: Claim) -> tuple[object, ...]:
    return tuple(getattr(claim, name) for name in _STATED)


def _overlap(first: str, second: str) -> bool:
    return names(folded(first), folded(second)) or names(folded(second), folded(first))


def update_trust(home: Home, among: Collection[str] | None = None) -> None:
    """A stranger becomes known when the owner answers them, and what they said before counts from then on."""
    with home.transaction() as db:
        pages = db.execute(
            "UPDATE claims SET trust = now.trust FROM ("
            "  SELECT id, CASE WHEN own THEN 'owner' "
            "  WHEN NOT dmarc_failed AND sender IN (SELECT value FROM json_each(:known)) THEN 'known' "
            "  ELSE 'stranger' END AS trust FROM messages"
            f"{'' if among is None else ' WHERE sender IN (SELECT value FROM json_each(:among))'}"
            ") AS now WHERE now.id = claims.message AND claims.trust != now.trust RETURNING page",
            {"known": json.dumps(sorted(trusted_parties(home))), "among": json.dumps(list(among or ()))},
        ).fetchall()
        db.executemany("UPDATE pages SET unsettled = 1 WHERE name = ?", {(page,) for (page,) in pages})


def settle(home: Home, *, everything: bool = False) -> list[Claim]:
    """Settle the pages whose claims changed, or all of them. Returns the claims that came out differently."""
    changed = []
    owner_text.update_copies(home)
    if home.db.execute("SELECT 1 FROM pages WHERE unsettled").fetchone():
        _file_by_reference_number(home)
    for (page,) in home.db.execute("SELECT name FROM pages WHERE unsettled OR ?", (everything,)).fetchall():
        with home.transaction() as db:
            stored = claims.select(home, f"page = ? AND kind NOT IN {COPIED_KINDS}", (page,))
            before = {claim.id: claim for claim in stored}
            for claim in _settled(home, page, stored):
                if _worked_out(claim) != _worked_out(before[claim.id]):
                    changed.append(claim)
                    assignments = ", ".join(f"{column} = ?" for column in _WORKED_OUT)
                    db.execute(f"UPDATE claims SET {assignments} WHERE id = ?", (*_worked_out(claim), claim.id))
            db.execute("UPDATE pages SET unsettled = 0 WHERE name = ? AND unsettled", (page,))
    return changed


def _file_by_reference_number(home: Home) -> None:
    """A message about INC-204 need not name its project, if only one project's page has that number."""
    unfiled = home.db.execute("SELECT id, topic FROM claims WHERE page = ? AND topic GLOB '*-[0-9]*'", (OTHER_MATTERS,))
    numbers = {claim: reference_numbers(topic) for claim, topic in unfiled}
    rows = home.db.execute(
        "SELECT page, topic FROM claims JOIN pages ON name = page "
        "WHERE ?2 AND pages.kind = 'project' AND page != ?1 AND trust != 'stranger' AND topic GLOB '*-[0-9]*'",
        (OTHER_MATTERS, bool(numbers)),
    )
    owners = defaultdict(set)
    for page, topic in rows:
        for number in reference_numbers(topic):
            owners[number].add(page)
    with home.transaction() as db:
        for claim, its_numbers in numbers.items():
            if len(pages := {page for number in its_numbers for page in owners[number]}) == 1:
                db.execute("UPDATE claims SET page = ? WHERE id = ?", (*pages, claim))
                db.execute("UPDATE pages SET unsettled = 1 WHERE name IN (?, ?)", (*pages, OTHER_MATTERS))


def time_reached(home: Home, said: Sequence[Claim]) -> datetime:
    """Now, unless the clock has gone back since their messages were stored. Then those are not from the future."""
    now = home.now()
    ahead = [each.message for each in said if is_misdated(each, now)]
    query = "SELECT stored_at FROM messages WHERE id IN (SELECT value FROM json_each(?))"
    return max([now, *(instant(at) for (at,) in home.db.execute(query, (json.dumps(ahead),)))])


def _settled(home: Home, page: str, stored: list[Claim]) -> list[Claim]:
    stored = misdated_first(stored, time_reached(home, stored))
    # Matters of no one project have nothing else in common, so one shared word is not enough there.
    keys = assign_keys(in_order_said(stored), least_shared=2 if page == OTHER_MATTERS else 1)
    people = identity_links.linked(home)
    histories = defaultdict(list)
    for claim in stored:
        author = min(people.get(claim.author, [claim.author]))
        histories[keys[claim.id]].append(replace(claim, key=keys[claim.id], author=author))
    return aged(with_plans_settled([claim for each in histories.values() for claim in succession(each)]), home.now())


def _worked_out(claim: Claim) -> tuple[object, ...]:
    until = claim.valid_until and claim.valid_until.timestamp()
    return (claim.key, claim.state, until, claim.replaced_by, claim.stale, claim.archived)
