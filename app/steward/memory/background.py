"""A few remembered lines to orient a model. They are never evidence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from steward.evidence import messages as evidence
from steward.evidence.message import StoredMessage
from steward.memory import claims, projects
from steward.memory.claim_text import day, names
from steward.store.home import Home
from steward_protocol.language.words import folded, folded_words, shortened

_MOST_LINES = 4
_MOST_WEIGHED = 200


@dataclass(frozen=True)
class Remembered:
    text: str
    message: int


def background_for(
    home: Home, messages: Sequence[StoredMessage], may_show: Callable[[StoredMessage], bool]
) -> list[Remembered]:
    """What the owner or someone known said earlier, on topics of a project that these messages name."""
    text = folded(" ".join(f"{each.subject} {each.text}" for each in messages))
    present, ids = set(text.split()), {each.id for each in messages}
    scored = [
        (shared, claim.said_at, claim.id, claim)
        for project in projects.list_projects(home)
        if any(names(text, folded(name)) for name in project.all_names)
        for claim in claims.current(home, project.page)[-_MOST_WEIGHED:]
        if claim.message and claim.message not in ids and claim.trust != "stranger"
        if (shared := len(present.intersection(folded_words(claim.topic))))
    ]
    lines: list[Remembered] = []
    for *_, claim in sorted(scored, reverse=True):
        (source,) = evidence.by_id(home, [claim.message or 0])
        if may_show(source):
            said = f"{claim.author_name}, {day(claim.said_at)}: {shortened(claim.quote, 200)}"
            lines.append(Remembered(said, source.id))
        if len(lines) == _MOST_LINES:
            break
    return lines
