"""A Slack message's words, wherever in it they are, as a person reads them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from steward.evidence.bounds import MAX_BODY, MAX_NESTING, Unreadable
from steward.evidence.slack.workspace import Workspace, object_in, objects_in, text_in

_MARKUP = re.compile(r"<([^<>|\n]++)(?:\|([^<>\n]*+))?>")
_MENTION = re.compile(r"<(?:@|!subteam\^)(\w++)[|>]")
_INLINE = {"user": "<@{}>", "usergroup": "<!subteam^{}>", "channel": "<#{}>", "broadcast": "<!{}>", "emoji": ":{}:"}
_RUNS = ("rich_text_section", "rich_text_preformatted", "rich_text_quote")


@dataclass(frozen=True)
class Words:
    text: str
    rest: str
    mentions: tuple[str, ...]
    """Ids of users and user groups."""
    files: tuple[str, ...]


def words_of(raw: Mapping[str, Any], workspace: Workspace, *, by_app: bool = False) -> Words:
    """Attachments are text in an app's message, and in one that has no other. Otherwise they are previews."""
    written = text_in(raw, "text").strip() or _blocks(raw)
    attachments = objects_in(raw, "attachments")
    # An app's `text` is only the notification for its blocks.
    if by_app and (blocks := _blocks(raw)):
        written = blocks if {*_MENTION.findall(written)} <= {*_MENTION.findall(blocks)} else _lines(written, blocks)
    if by_app or not written:
        written = _lines(written, *(_attachment(each) for each in attachments if not _is_shared(each)))
        attachments = list(filter(_is_shared, attachments))
    files = tuple(name for each in objects_in(raw, "files") if (name := text_in(each, "title", "name")))
    written = (written or _lines(*(f"[file: {name}]" for name in files)))[:MAX_BODY]
    attached = _lines(*map(_attachment, attachments))[:MAX_BODY]
    mentions = tuple(dict.fromkeys(_MENTION.findall(written)))
    return Words(_render(written, workspace), _render(attached, workspace), mentions, files)


def _render(marked_up: str, workspace: Workspace) -> str:
    def shown(match: re.Match[str]) -> str:
        target, label = match[1], match[2] or ""
        sigil, name = target[0], target[1:]
        if sigil == "@":
            return "@" + (workspace.name_of(name) if name in workspace.users else label or name)
        if sigil == "#":
            return "#" + (label or workspace.channel_names.get(name, name))
        if sigil == "!":
            return label if name.startswith("date^") else "@" + (label.lstrip("@") or name.removeprefix("subteam^"))
        address = target.removeprefix("mailto:").removeprefix("tel:")
        return f"{label} ({address})" if label and not address.endswith(label) else label or address

    return _MARKUP.sub(shown, marked_up).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip()


def _is_shared(attachment: Mapping[str, Any]) -> bool:
    return any(map(attachment.get, ("is_share", "is_msg_unfurl")))


def _attachment(raw: Mapping[str, Any]) -> str:
    fields = (f"{text_in(each, 'title')}: {text_in(each, 'value')}".strip(": ") for each in objects_in(raw, "fields"))
    parts = (text_in(raw, key) for key in ("pretext", "title", "text"))
    return _lines(*parts, *fields, _blocks(raw)) or text_in(raw, "fallback")


def _blocks(raw: Mapping[str, Any]) -> str:
    return _lines(*(_block(each, 1) for each in objects_in(raw, "blocks")))


def _block(raw: Mapping[str, Any], depth: int) -> str:
    """A block or element, in the markup that `text` uses."""
    if depth > MAX_NESTING:
        raise Unreadable(f"Its blocks are nested more than {MAX_NESTING} deep.")
    kind = text_in(raw, "type")
    if kind in _INLINE:
        return _INLINE[kind].format(text_in(raw, f"{kind}_id", "range", "name"))
    if kind == "link":
        return f"<{_escaped(text_in(raw, 'url'))}|{_escaped(text_in(raw, 'text'))}>"
    if words := text_in(raw, "text", "fallback"):
        return words if kind == "mrkdwn" else _escaped(words)
    children = [object_in(raw, "text"), *objects_in(raw, "fields"), *objects_in(raw, "elements")]
    parts = [_block(child, depth + 1) for child in children if child]
    return "".join(parts) if kind in _RUNS else _lines(*parts)


def _escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _lines(*parts: str) -> str:
    return "\n".join(filter(None, map(str.strip, parts)))
