"""The pages that look across the others: goals, attention and the index."""

from collections import Counter
from datetime import timedelta

from steward.base.fair_share import taking_turns
from steward.base.text import count
from steward.evidence.owner import priorities
from steward.memory import catalogue
from steward.memory.catalogue import Entry
from steward.memory.claims import Claim
from steward.memory.pages.lines import MOST_OPEN, claim_elsewhere, claim_sections, first_items, item_line
from steward.memory.pages.material import Material
from steward.memory.pages.page import PLACEHOLDER, Line, Section, Source
from steward_protocol.language.words import shortened

_MOST_LINES = 12
_AHEAD = timedelta(days=30)
_ABOUT = {
    catalogue.ATTENTION: "what needs you, what is blocked and what is coming",
    catalogue.GOALS: "what you said matters",
    catalogue.PATTERNS: "how you work",
    catalogue.GLOSSARY: "the terms that your team uses",
}
_HOW_TO_CORRECT = (
    "Edit a line to correct it, delete it to drop it, or add one of your own. Anything under Notes is kept as you "
    "type it. Steward reads your edits on its next run."
)


def goal_sections(material: Material, page: Entry) -> list[Section]:
    lines = []
    for priority in priorities.active(material.home):
        named = [project.page for project in material.projects_in(priority.text)]
        named += dict.fromkeys(material.people[each].name for each in priority.people if each in material.people)
        related = [
            Line(marker=f"xg{priority.id}p{material.entries[each].id}", link=material.link(each)) for each in named
        ]
        serving = [item for item in material.items if item.priority == priority.text]
        items = first_items(material, serving, f"xg{priority.id}more")
        source = Source("You", priority.stated_at, "you")
        lines.append(Line(marker=f"g{priority.id}", text=priority.text, source=source, history=(*related, *items)))
    hint = Line(
        marker=PLACEHOLDER,
        text="None yet, and Steward never guesses one. Add a line here, or run: steward priority add",
    )
    return [Section("Priorities", lines or [hint]), *claim_sections(material, page.name)]


def attention_sections(material: Material, page: Entry) -> list[Section]:
    def settled(claims: list[Claim]) -> list[Claim]:
        return [claim for claim in claims if claim.trust != "stranger" and claim.state == "current"]

    horizon = (material.now + _AHEAD).date().isoformat()
    coming = [claim for claim in settled(material.upcoming) if claim.value <= horizon]
    disputed = material.standing("state = 'disputed' AND trust != 'stranger'")
    disputed.sort(key=lambda each: (each.page, each.key))
    pressing = [item for item in material.items if item.tier in ("high", "medium")]
    unplaced = [item for item in material.items if item.counterparty not in material.people and item not in pressing]

    def section(heading: str, claims: list[Claim]) -> Section:
        in_turns = taking_turns(claims, lambda each: each.author, places=_MOST_LINES // 2)
        chosen = {claim.id for claim in in_turns[:_MOST_LINES]}
        shown = [claim for claim in claims if material.everything or claim.id in chosen]
        return Section(heading, [claim_elsewhere(material, claim) for claim in shown])

    return [
        Section("Needs you", [item_line(material, item) for item in pressing]),
        section("Blocked", [claim for claim in settled(material.blockers) if not claim.stale]),
        section("Coming up", sorted(coming, key=lambda claim: claim.value)),
        section("Disagreements", disputed),
        section("May be out of date", settled(material.standing("stale AND page GLOB 'projects/*'"))),
        Section("Also open", first_items(material, unplaced, "xmore", most=MOST_OPEN)),
        *claim_sections(material, page.name),
    ]


def index_sections(material: Material, page: Entry) -> list[Section]:
    def line(entry: Entry, text: str) -> Line:
        return Line(marker=f"x{entry.id}", link=material.link(entry.name), text=text)

    entries = material.entries.values()
    overviews = [line(material.entries[name], about) for name, about in _ABOUT.items()]
    trusted = [claim for claim in (*material.blockers, *material.upcoming) if claim.trust != "stranger"]
    counts = Counter((claim.page, claim.kind) for claim in trusted)
    roles = {claim.page: claim.value or claim.text for claim in reversed(material.roles)}
    projects = [line(each, _project_summary(material, each, counts)) for each in entries if each.kind == "project"]
    people = [line(each, _person_summary(material, each, roles)) for each in entries if each.kind == "person"]
    return [
        Section("Start here", [*overviews, Line(marker="xhow", text=_HOW_TO_CORRECT)]),
        Section("Projects", projects),
        Section("People", people),
        *claim_sections(material, page.name),
    ]


def _project_summary(material: Material, entry: Entry, counts: Counter[tuple[str, str]]) -> str:
    numbers = {
        "blocker": counts[entry.name, "blocker"],
        "coming date": counts[entry.name, "date"],
        "open item": len(material.open_on.get(entry.name, [])),
    }
    return ", ".join(count(number, noun) for noun, number in numbers.items() if number)


def _person_summary(material: Material, entry: Entry, roles: dict[str, str]) -> str:
    party = entry.party or ""
    items = material.open_on.get(entry.name, [])
    parts = (
        party.partition("@")[2],
        shortened(roles.get(entry.name, ""), 60),
        count(len(items), "open item") if items else "",
    )
    return ", ".join(filter(None, parts))
