"""What may be stored: the checks on every text and name that an agent hands in."""

import unicodedata

from steward.base.errors import BadInput
from steward.memory.notes.secrets import secret_in

MAX_TEXT = 10_000
MAX_LINE = 500
MAX_NAME = 60


class LooksSecret(BadInput):
    code = "looks_secret"


def checked_text(text: str, what: str, *, most: int = MAX_TEXT, optional: bool = False) -> str:
    if len(text) > most:
        raise BadInput(f"The {what} is over the limit of {most:,} characters. Shorten it.")
    text = text.replace("\r\n", "\n").strip()
    if not text and not optional:
        raise BadInput(f"The {what} is empty. Give it some words.")
    if "\0" in text:
        raise BadInput(f"The {what} holds a NUL character, so it is not text. Remove it.")
    if secret := secret_in(text):
        raise LooksSecret(f"The {what} seems to hold {secret}, so nothing was saved. Say where it is kept instead.")
    return text


def checked_name(text: str, what: str = "name") -> str:
    """One spelling for each name: lower case, with dashes for spaces."""
    name = "-".join(unicodedata.normalize("NFKC", checked_text(text, what, most=MAX_NAME)).lower().split())
    allowed = all(unicodedata.category(each)[0] in "LMN" or each in "._-/" for each in name)
    if not allowed or not name[:1].isalnum() or len(name) > MAX_NAME:
        raise BadInput(f"{text!r} cannot be a {what}. Start with a letter or digit, and use those and . _ - / only.")
    return name
