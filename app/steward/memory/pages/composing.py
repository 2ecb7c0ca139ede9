"""Putting a page together, with the owner's corrections to its lines."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from steward.base.clock import instant
from steward.memory.catalogue import Entry
from steward.memory.pages.lines import claim_sections, first_items, left_out, related_lines
from steward.memory.pages.material import Material
from steward.memory.pages.overviews import attention_sections, goal_sections, index_sections
from steward.memory.pages.page import Line, Page, Section, Source
from steward.memory.pages.patterns import pattern_sections
from steward.memory.pages.person import PeoplePages


def compose(material: Material, entries: Iterable[Entry]) -> Iterator[Page]:
    people = PeoplePages(material)
    composers: dict[str, Callable[[Material, Entry], list[Section]]] = {
        "person": lambda _, entry: people.sections(entry),
        "project": project_sections,
        "goals": goal_sections,
        "patterns": pattern_sections,
        "concepts": glossary_sections,
        "attention": attention_sections,
        "index": index_sections,
    }
    for entry in entries:
        rows = material.home.db.execute("SELECT marker, text, at FROM line_corrections WHERE page = ?", (entry.id,))
        corrections = {marker: (text, at) for marker, text, at in rows}
        sections = [
            Section(section.heading, lines)
            for section in composers[entry.kind](material, entry)
            if (lines := _corrected(section.lines, corrections))
        ]
        yield Page(entry.name, entry.kind, entry.title, sections, entry.notes, entry.properties)


def _corrected(lines: Iterable[Line], corrections: dict[str, tuple[str, float]]) -> list[Line]:
    if not corrections:
        return list(lines)
    kept = []
    for line in lines:
        history = tuple(_corrected(line.history, corrections))
        if line.marker not in corrections:
            kept.append(replace(line, history=history))
        elif text := corrections[line.marker][0]:
            source = Source("You", instant(corrections[line.marker][1]), "you")
            kept.append(Line(marker=line.marker, text=text, source=source, history=history))
    return kept


def project_sections(material: Material, page: Entry) -> list[Section]:
    return [
        Section("Names", _names(material, page)),
        *claim_sections(material, page.name),
        Section("Open", first_items(material, material.open_on.get(page.name, []), "xmore")),
        Section("People", related_lines(material, page.name)),
        left_out(material, page.name),
    ]


def glossary_sections(material: Material, page: Entry) -> list[Section]:
    return [*claim_sections(material, page.name), left_out(material, page.name)]


def _names(material: Material, page: Entry) -> list[Line]:
    return [
        Line(marker=marker, label=label, text=", ".join(known_as))
        for project in material.projects
        if project.id == page.id
        for marker, label, known_as in (
            ("xaliases", "Also called", project.aliases),
            ("xformerly", "Formerly", project.former_names),
        )
        if known_as
    ]
