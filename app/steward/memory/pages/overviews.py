"""The pages that look across the others: goals, attention and the index."""

from datetime import timedelta

from steward.base.fair_share import taking_turns
from steward.base.text import count
from steward.evidence.owner import priorities
from steward.memory import catalogue
from steward.memory.ageing import is_upcoming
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
    trusted = [claim for claim in material.standing if claim.trust != "stranger"]
    horizon = (material.now + _AHEAD).date().isoformat()
    settled = [claim for claim in trusted if claim.state == "current"]
    coming = [claim for claim in settled if is_upcoming(claim, material.now) and claim.value <= horizon]
    disputed = sorted((each for each in trusted if each.state == "disputed"), key=lambda each: (each.page, each.key))
    pressing = [item for item in material.items if item.tier in ("high", "medium")]
    unplaced = [item for item in material.items if item.counterparty not in material.people and item not in pressing]

    def section(heading: str, claims: list[Claim]) -> Section:
        in_turns = taking_turns(claims, lambda each: each.author, places=_MOST_LINES // 2)
        chosen = {claim.id for claim in in_turns[:_MOST_LINES]}
        shown = [claim for claim in claims if material.everything or claim.id in chosen]
        return Section(heading, [claim_elsewhere(material, claim) for claim in shown])

    return [
        Section("Needs you", [item_line(material, item) for item in pressing]),
        section("Blocked", [claim for claim in settled if claim.kind == "blocker" and not claim.stale]),
        section("Coming up", sorted(coming, key=lambda claim: claim.value)),
        section("Disagreements", disputed),
        section(
            "May be out of date", [claim for claim in settled if claim.stale and claim.page.startswith("projects/")]
        ),
        Section("Also open", first_items(material, unplaced, "xmore", most=MOST_OPEN)),
        *claim_sections(material, page.name),
    ]


def index_sections(material: Material, page: Entry) -> list[Section]:
    def line(entry: Entry, text: str) -> Line:
        return Line(marker=f"x{entry.id}", link=material.link(entry.name), text=text)

    entries = material.entries.values()
    overviews = [line(material.entries[name], about) for name, about in _ABOUT.items()]
    projects = [line(entry, _project_summary(material, entry)) for entry in entries if entry.kind == "project"]
    people = [line(entry, _person_summary(material, entry)) for entry in entries if entry.kind == "person"]
    return [
        Section("Start here", [*overviews, Line(marker="xhow", text=_HOW_TO_CORRECT)]),
        Section("Projects", projects),
        Section("People", people),
        *claim_sections(material, page.name),
    ]


def _project_summary(material: Material, entry: Entry) -> str:
    claims = [claim for claim in material.on_page.get(entry.name, []) if claim.trust != "stranger"]
    numbers = {
        "blocker": sum(claim.kind == "blocker" for claim in claims),
        "coming date": sum(is_upcoming(claim, material.now) for claim in claims),
        "open item": len(material.open_on.get(entry.name, [])),
    }
    return ", ".join(count(number, noun) for noun, number in numbers.items() if number)


def _person_summary(material: Material, entry: Entry) -> str:
    party = entry.party or ""
    roles = [claim.value or claim.text for claim in material.on_page.get(entry.name, []) if claim.kind == "role"]
    items = material.open_on.get(entry.name, [])
    parts = (
        party.partition("@")[2],
        shortened(roles[0], 60) if roles else "",
        count(len(items), "open item") if items else "",
    )
    return ", ".join(filter(None, parts))
