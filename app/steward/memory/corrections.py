"""The owner's corrections, whether typed on a page or given by command. Each is audited, and a repeat is a no-op.

These change the rows. Call them inside `notebook.correcting`, which keeps the pages in step.
"""

from datetime import date

from steward.base.errors import BadInput, Refused
from steward.evidence import messages
from steward.memory import catalogue, claim_store, claims, discovery, projects
from steward.memory.catalogue import OTHER_MATTERS, Entry
from steward.memory.claim_text import day_named, names
from steward.memory.claims import Claim
from steward.memory.pages.links import without_links_of
from steward.memory.succession import is_misdated
from steward.store import audit
from steward.store.home import Home
from steward.store.keys import OWNER
from steward_protocol.language.words import folded, folded_words

MAX_CLAIM = 4000
MAX_NOTES = 500_000
MAX_NAME = 80
_BORROWED_WORDS = 4


def correct(home: Home, claim_id: int, text: str) -> bool:
    """Put the owner's words in place of a claim. Nothing said before now can bring it back."""
    claim, text = _on_a_page(home, claim_id), _one_line(text, MAX_CLAIM)
    text = _own_links_only(home, claim.message or claim.anchor, text)
    standing = [each for each in claims.current(home, claim.page) if each.text == text and each.state == "current"]
    if any(each == claim or (each.is_correction and (each.key == claim.key or not claim.topic)) for each in standing):
        return False
    _store_over(home, claim, text)
    audit.record(home, "claim_corrected", claim=claim.id)
    return True


def retract(home: Home, claim_id: int) -> bool:
    """Drop a claim. When it stood alone, its history goes with it, so that nothing older takes its place.

    Dropping a correction only withdraws it, and what it replaced stands again.
    """
    claim = _on_a_page(home, claim_id)
    if claim.state == "retracted":
        return False
    if claim.state == "current" and not claim.is_correction:
        _store_over(home, claim, "")
    home.db.execute(
        "UPDATE claims SET state = 'retracted' WHERE id = ?1 OR (?2 AND replaced_by = ?1 AND state = 'repeated')",
        (claim.id, not claim.is_correction),
    )
    home.db.execute("UPDATE pages SET unsettled = 1 WHERE name = ?", (claim.page,))
    audit.record(home, "claim_retracted", claim=claim.id)
    return True


def add_claim(home: Home, page: Entry, text: str, kind: str = "fact") -> bool:
    text = _one_line(text, MAX_CLAIM)
    same = f"page = ? AND claims.text = ? AND claims.state != 'retracted' AND kind NOT IN {claims.COPIED_KINDS}"
    if claims.select(home, same, (page.name, text)):
        return False
    claim = claim_store.store(
        home,
        page=page.name,
        kind=kind,
        topic="",
        text=text,
        author=OWNER,
        trust="owner",
        said_at=home.now().timestamp(),
        **(_dated(home, text) if kind == "date" else {}),
    )
    audit.record(home, "claim_added", claim=claim)
    return True


def add_note(home: Home, page: Entry, text: str) -> bool:
    if not text.strip():
        raise BadInput("The note is empty. Say what to keep.")
    if len(page.notes) + len(text) > MAX_NOTES:
        raise BadInput(f"A page's notes are limited to {MAX_NOTES:,} characters. Shorten them in {page.name}.md.")
    return set_notes(home, page, with_paragraphs(page.notes, [text.strip("\n")]))


def with_paragraphs(notes: str, paragraphs: list[str]) -> str:
    """The notes, followed by each paragraph that they lack."""
    lacking = [each for each in paragraphs if each.strip() and f"\n{each}\n" not in f"\n{notes}\n"]
    return "\n\n".join(filter(None, (notes, *lacking)))


def set_notes(home: Home, page: Entry, notes: str) -> bool:
    if notes == page.notes:
        return False
    home.db.execute("UPDATE pages SET notes = ? WHERE id = ?", (notes, page.id))
    audit.record(home, "notes_edited", page=page.id)
    return True


def correct_line(home: Home, page: Entry, marker: str, text: str, message: int | None) -> bool:
    """Reword or, with no text, hide a line that is worked out afresh each time, such as a habit."""
    changed = home.db.execute(
        "INSERT INTO line_corrections SELECT ?1, ?2, ?3, ?4, ?5 "
        "WHERE NOT EXISTS (SELECT 1 FROM messages WHERE id = ?4 AND state IN ('deleted', 'forgotten')) "
        "ON CONFLICT DO UPDATE SET text = ?3, at = ?5 WHERE text != ?3",
        (page.id, marker, _own_links_only(home, message, text), message if text else None, home.now().timestamp()),
    ).rowcount
    if changed:
        audit.record(home, "line_corrected" if text else "line_hidden", page=page.id)
    return bool(changed)


def add_project(home: Home, name: str) -> bool:
    name = _name(name)
    if projects.page_named(home, name):
        return False
    audit.record(home, "project_added", page=projects.start(home, name, by_owner=True).id)
    discovery.judge_again(home, {folded(name), *discovery.add_aliases(home)})
    return True


def add_alias(home: Home, page: Entry, name: str) -> bool:
    name = _unclaimed(home, _project(page), name)
    if projects.page_named(home, name):
        return False
    projects.give_name(home, page, name, by_owner=True)
    discovery.judge_again(home, {folded(name)})
    audit.record(home, "project_alias_added", page=page.id)
    return True


def rename(home: Home, page: Entry, name: str) -> bool:
    """Rename a project, whose old name is kept as a former one, or a person's page."""
    if (name := _name(name)) == page.title:
        return False
    if page.kind == "person":
        catalogue.retitle(home, page, name)
    else:
        projects.rename(home, _project(page), _unclaimed(home, page, name), by_owner=True)
        discovery.judge_again(home, {folded(name)})
    audit.record(home, f"{page.kind}_renamed", page=page.id, by="owner")
    return True


def merge_projects(home: Home, page: Entry, into: Entry) -> bool:
    if _project(page).id == _project(into).id:
        return False
    projects.give_name(home, into, page.title, former=True, by_owner=True)
    catalogue.absorb(home, page, into)
    audit.record(home, "projects_merged", page=page.id, into=into.id)
    return True


def dismiss_project(home: Home, page: Entry) -> bool:
    """Say that a name is no project. It is not found again, and what its page held moves to Other matters."""
    home.db.execute("UPDATE project_names SET page = NULL WHERE page = ?", (_project(page).id,))
    catalogue.absorb(home, page, catalogue.find(home, OTHER_MATTERS))
    audit.record(home, "project_dismissed", page=page.id)
    return True


def _on_a_page(home: Home, claim_id: int) -> Claim:
    claim = claims.get(home, claim_id)
    if claim.page == claims.NOTES:
        raise BadInput(f"c{claim_id} is a note. Use `steward remember --name {claim.key}` or `steward notes delete`.")
    if claim.kind in claims.COPIED_KINDS:
        raise BadInput(f"c{claim_id} is your own text on {claim.page}. Edit it in {claim.page}.md.")
    return claim


def _own_links_only(home: Home, message: int | None, text: str) -> str:
    sources = messages.by_id(home, [message] if message else [])
    return without_links_of(" ".join(f"{each.sender_name} {each.subject} {each.text}" for each in sources), text)


def _store_over(home: Home, claim: Claim, text: str) -> None:
    anchor = claim.message or claim.anchor
    said = claims.select(home, "page = ? AND key = ?", (claim.page, claim.key))
    reached = claim_store.time_reached(home, said)
    own = folded_words(text)
    runs = [" ".join(own[at : at + _BORROWED_WORDS]) for at in range(len(own) - _BORROWED_WORDS + 1)]
    source = folded(" ".join(each.quote for each in said if anchor and each.message == anchor))
    correction = claim_store.store(
        home,
        page=claim.page,
        kind=claim.kind,
        topic=claim.topic,
        text=text,
        author=OWNER,
        trust="owner",
        # Later than all that it corrects, even if a sender's clock was a little fast.
        said_at=max([home.now(), *(each.said_at for each in said if not is_misdated(each, reached))]).timestamp(),
        anchor=anchor,
        borrows=any(names(source, run) for run in runs),
        **(_dated(home, text, near=claim.value) if claim.kind == "date" else {}),
    )
    if not claim.topic:
        # A line that the owner added has no topic to be replaced by, so it is withdrawn.
        home.db.execute("UPDATE claims SET state = 'retracted' WHERE id = ? AND id != ?", (claim.id, correction))


def _dated(home: Home, text: str, near: str = "") -> dict[str, object]:
    """The columns that keep a date of the owner's among those that are coming up."""
    today = home.now().date()
    named = day_named(text, today, date.fromisoformat(near) if near else None)
    return {"value": named.isoformat(), "planned": named >= today} if named else {}


def _one_line(text: str, most: int) -> str:
    line = " ".join(text.split())
    if not 0 < len(line) <= most:
        raise BadInput(
            f"Give 1 to {most:,} characters.",
            step="For more, use `steward memory note`.",
            web_step="For more, add it as a note.",
        )
    return line


def _name(name: str) -> str:
    name = " ".join(name.split())
    if not folded_words(name) or len(name) > MAX_NAME:
        raise BadInput(f"A name has letters or digits, and at most {MAX_NAME} characters.")
    return name


def _unclaimed(home: Home, page: Entry, name: str) -> str:
    other = projects.page_named(home, name)
    if other and other.id != page.id:
        raise Refused(f"{name!r} already names {other.name}. To join the two, use `steward memory merge`.")
    return _name(name)


def _project(page: Entry) -> Entry:
    if page.kind != "project" or page.name == OTHER_MATTERS:
        raise BadInput(
            f"{page.name} is not a project.", step="`steward memory list` shows them.", web_step="Memory shows them."
        )
    return page
