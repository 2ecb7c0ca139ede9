"""People's names, as a title or a list should show them."""

import re

from steward.evidence.bounds import MAX_NAME

# What directories and gateways add to a name: an address, a department, a Notes domain, a list's name.
_ADDITION = re.compile(r"<.*|\([^()]*+\)|\[[^\[\]]*+\]|\S*@\S+\.\S+|@.*|/[A-Z].*|\s*-\s.*|\s\|\s.*|\svia\s.*")
_WORD = r"[^\W\d_][\w.'’-]*+"
_SURNAME_FIRST = re.compile(rf"({_WORD}(?: {_WORD}){{0,2}}), ?({_WORD}(?: {_WORD})?)")
_AFTER_A_NAME = re.compile(
    r"(?:inc|llc|llp|lp|ltd|plc|gmbh|co|corp|jr|sr|ii|iii|iv|esq|phd|md|mba|cpa|cfa|pe|pmp)", re.IGNORECASE
)
_ROLE = re.compile(
    r"(?:no|do[-_.]?not)[-_.]?reply.*|.*[-_.]no[-_.]?reply|info|hello|mail|news(?:letters?)?|notifications?|alerts?"
    r"|admin|contact|office|team|service|support|sales|billing|accounts?|mailer-daemon|postmaster|[\W\d_]*"
)
_LETTERS = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")
_PARTICLES = ("de", "del", "der", "di", "da", "du", "la", "le", "van", "von", "st", "st.", "mc", "al", "el")
_SECOND_LEVEL = ("co", "com", "org", "net", "ac", "gov", "edu")


def display_name(written: str, address: str) -> str:
    """The name that a header gives, first name first. Without one, a name made from the address."""
    return given_name(written) or name_from_address(address)


def given_name(written: str) -> str:
    """Empty if the header holds only an address."""
    name = " ".join(_ADDITION.sub("", written[:MAX_NAME].replace('"', "")).split()).strip("' ,")
    if (parts := _SURNAME_FIRST.fullmatch(name)) and not _AFTER_A_NAME.fullmatch(parts[2].replace(".", "")):
        # "Ada Byrne, Finance" is a name and a department, but "van der Berg, Ada" is a surname and a name.
        surname = parts[1].split()
        if len(surname) == 1 or surname[0].lower() in _PARTICLES or _AFTER_A_NAME.fullmatch(surname[-1].strip(".")):
            name = f"{parts[2]} {parts[1]}"
    return name


def name_from_address(address: str) -> str:
    """`ada.byrne@…` is Ada Byrne, and `no-reply@mail.acme.example` is Acme. What is no address stays as it is."""
    local, at, domain = address.rpartition("@")
    if not at:
        return address
    local = local.partition("+")[0]
    if _ROLE.fullmatch(local):
        labels = [label for label in domain.split(".")[:-1] if label not in _SECOND_LEVEL]
        local = labels[-1] if labels else domain
    return " ".join(_LETTERS.findall(local[:MAX_NAME])).title() or address


def name_among(names: list[str], address: str) -> str:
    """The one of these names that an address spells, as `ada.byrne` and `abyrne` spell Ada Byrne."""
    local = "".join(_LETTERS.findall(address.partition("@")[0]))
    for name in names:
        words = _LETTERS.findall(name.lower())
        if len(words) > 1 and local in (words[0] + words[-1], words[0][0] + words[-1], "".join(words)):
            return name
    return ""
