"""A project's page, and the glossary."""

from steward.memory.catalogue import Entry
from steward.memory.pages.lines import claim_sections, first_items, left_out, related_lines
from steward.memory.pages.material import Material
from steward.memory.pages.page import Line, Section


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
