"""Claims and open items as lines of a page."""

from dataclasses import replace

from steward.base.text import count
from steward.evidence.threads import without_prefixes
from steward.ledger.listing import Item
from steward.memory import claims
from steward.memory.ageing import is_upcoming
from steward.memory.catalogue import OTHER_MATTERS
from steward.memory.claim_text import day, headline, topic_of, value_of, writer_name
from steward.memory.claims import Claim
from steward.memory.pages.material import Material
from steward.memory.pages.page import CLAIM_SECTIONS, Line, Section, Source
from steward.memory.topics import family
from steward_protocol.language.words import folded_words, shortened

MOST_HISTORY = 4
MOST_OPEN = 100
_MOST_ITEMS = 6
_MOST_RELATED = 8
OWED = {"ask": "Asked of you", "promise": "You promised", "waiting": "You are waiting"}


def claim_sections(material: Material, page: str) -> list[Section]:
    """A page's own claims, each with what it replaced."""
    standing = material.on_page(page)
    histories = (
        {claim.id: claims.history(material.home, claim) for claim in standing}
        if material.everything
        else claims.recent_histories(material.home, page, standing, MOST_HISTORY)
    )
    sections, told = [], set()
    for heading, kind in CLAIM_SECTIONS.items():
        lines = []
        for claim in _in_reading_order(material, kind, [each for each in standing if each.kind == kind]):
            history = () if claim.key in told else _history(material, claim, histories[claim.id])
            lines.append(replace(claim_line(claim), history=history))
            told.add(claim.key)
        sections.append(Section(heading, lines))
    return sections


def left_out(material: Material, page: str) -> Section:
    (archived,) = material.home.db.execute(
        "SELECT count(*) FROM claims WHERE page = ? AND archived", (page,)
    ).fetchone()
    text = f"{count(archived, 'older claim')} left off this page. To see all: steward memory show {page} --all"
    return Section("Archive", [Line(marker="xarchive", text=text)] if archived and not material.everything else [])


def claim_line(claim: Claim) -> Line:
    remarks = {
        claim.state: claim.state in ("disputed", "unverified"),
        "not confirmed to have happened" if claim.kind == "date" else "no news since": claim.stale,
    }
    by = "You" if claim.is_correction else writer_name(claim.author_name)
    source = Source(by, claim.said_at, "you" if claim.trust == "owner" else claim.trust, claim.message, claim.ref)
    # These quotes give the value at a glance, so the label need only say what it is of.
    is_plain = family(claim.kind) == "state" or claim.kind == "contact" or claim.value == claim.text
    label = topic_of(claim) if claim.message and is_plain else headline(claim)
    # With no project to place it, the mail's subject says what it belongs to.
    subject = shortened(without_prefixes(claim.subject), 60) if claim.page == OTHER_MATTERS else ""
    if not set(folded_words(subject)) <= set(folded_words(f"{label} {claim.text}")):
        label = f"{label} ({subject})"
    return Line(
        marker=f"c{claim.id}",
        label=label,
        text="" if claim.message else claim.text,
        quote=claim.text if claim.message else "",
        source=source,
        remarks=tuple(remark for remark, applies in remarks.items() if applies),
    )


def claim_elsewhere(material: Material, claim: Claim) -> Line:
    """A claim as shown on a page other than its own."""
    return replace(claim_line(claim), link=material.link(claim.page))


def item_line(material: Material, item: Item, *, name_them: bool = True) -> Line:
    raised = material.raised_in.get(item.id)
    person = material.people.get(item.counterparty or "") if name_them else None
    overdue = item.due is not None and item.due < material.now.date()
    return Line(
        marker=f"i{item.id}",
        link=material.link(person.name) if person else None,
        label=OWED[item.kind] + (f", due {day(item.due)}" if item.due else ""),
        text=item.title,
        source=material.source(raised) if raised else Source("You", item.raised_at, "you"),
        remarks=("overdue",) if overdue else (),
    )


def first_items(
    material: Material, items: list[Item], marker: str, *, most: int = _MOST_ITEMS, name_them: bool = True
) -> list[Line]:
    """The first of some open items, and how many more there are."""
    shown = items if material.everything else items[:most]
    rest = Line(marker=marker, text=f"{len(items) - len(shown):,} more are open. To see all: steward list")
    return [*(item_line(material, item, name_them=name_them) for item in shown), *([rest] if shown != items else [])]


def related_lines(material: Material, page: str) -> list[Line]:
    """Links from a project to its people, or from a person to their projects."""
    return [
        Line(marker=f"p{material.entries[other].id}", link=material.link(other), text=count(written, "message"))
        for other, written in material.involved_with(material.entries[page])[:_MOST_RELATED]
    ]


def _in_reading_order(material: Material, kind: str, newest_first: list[Claim]) -> list[Claim]:
    """The sides of a disagreement stay together. Dates to come are soonest first, and terms alphabetical."""
    if kind == "term":
        return sorted(newest_first, key=lambda claim: (topic_of(claim) if claim.message else claim.text).casefold())
    if kind == "date":
        coming = sorted((each for each in newest_first if is_upcoming(each, material.now)), key=lambda each: each.value)
        newest_first = coming + [each for each in newest_first if each not in coming]
    keys = list(dict.fromkeys(claim.key for claim in newest_first))
    return sorted(newest_first, key=lambda claim: keys.index(claim.key))


def _earlier_label(earlier: Claim, value: str, standing: Claim) -> str:
    if earlier.kind == "date" and standing.kind != "date" and value:
        return f"Was planned for {value}"
    return f"Was {value}" if value else "Earlier"


def _history(material: Material, claim: Claim, said: list[Claim]) -> tuple[Line, ...]:
    lines = []
    for each in reversed(said):
        value = value_of(each) if each.kind in ("date", "amount", "role", "contact") else ""
        if each.state == "replaced":
            lines.append(replace(claim_line(each), label=_earlier_label(each, value, claim)))
        elif each.state == "unverified" and (material.everything or each.said_at >= claim.said_at):
            lines.append(replace(claim_line(each), label=f"A stranger says {value}".strip()))
        elif each.state == "repeated" and material.everything:
            lines.append(replace(claim_line(each), label="Also said"))
    if material.everything:
        return tuple(lines)
    # A stranger's words come first, and never push the real history off the page.
    return tuple(sorted(lines, key=lambda line: "unverified" not in line.remarks))
