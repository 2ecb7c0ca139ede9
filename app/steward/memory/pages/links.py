"""The owner's own `[[links]]` and Markdown links, which stay links. Anyone else's stay text."""

import re

_LABEL = r"[^\[\]<>\\^·`\n]{1,200}"
_TARGET = r"(?:https?://|mailto:|obsidian://|(?![^\s)/]*[:&]))[^\s()<>\\^·`]{1,1000}"
LINK = re.compile(rf"(?<![\\!\[])(?:\[\[{_LABEL}\]\]|\[{_LABEL}\]\((?P<target>{_TARGET})\))")
STAND_IN = "\ufffc"
"""Holds a link's place while the text around it is escaped or unescaped."""


def as_text(link: str) -> str:
    """The same words, spaced so that they are no link."""
    return link.replace("[[", "[ [").replace("](", "] (")


def without_links_of(message_text: str, wording: str) -> str:
    """A correction may keep a message's words, but a link among them is the sender's and not the owner's."""

    def checked(link: re.Match[str]) -> str:
        opening = f"]({link['target']}" if link["target"] else "[["
        return as_text(link[0]) if opening in message_text else link[0]

    return LINK.sub(checked, wording)
