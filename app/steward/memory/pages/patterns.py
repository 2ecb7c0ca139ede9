"""The owner's working habits, counted from their own messages. Each line cites its latest example."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from steward.base.clock import DAY
from steward.base.text import count
from steward.evidence import messages
from steward.evidence.message import StoredMessage
from steward.memory.catalogue import Entry
from steward.memory.pages.lines import claim_sections
from steward.memory.pages.material import Material
from steward.memory.pages.page import Line, Section
from steward.memory.people import KEPT

_DAYS = 90
_FEWEST = 10
_MOST_PEOPLE = 8
_VENUES = {"mail": "mail", "dm": "direct messages", "group": "group messages", "channel": "channels"}


def pattern_sections(material: Material, page: Entry) -> list[Section]:
    rows = material.home.db.execute(
        f"SELECT * FROM messages WHERE own AND {KEPT} AND at > (SELECT max(at) FROM messages WHERE own AND {KEPT}) - ? "
        "ORDER BY at, id",
        (_DAYS * DAY,),
    )
    own = [messages.from_row(row) for row in rows]
    return [
        Section("Working habits", list(_habits(material, own)) if len(own) >= _FEWEST else []),
        Section("How you reach people", _channels(material, own)),
        *claim_sections(material, page.name),
    ]


def _line(material: Material, marker: str, label: str, text: str, example: StoredMessage) -> Line:
    return Line(marker=f"h{marker}", label=label, text=text, source=replace(material.source(example), trust="counted"))


def _habits(material: Material, own: Sequence[StoredMessage]) -> Iterator[Line]:
    times = [message.at.astimezone() for message in own]
    hours = sorted(each.hour for each in times)
    first, last = hours[len(hours) // 10], hours[-1 - len(hours) // 10] + 1
    within = sum(first <= hour < last for hour in hours) / len(hours)
    text = f"{within:.0%} of your last {count(len(own), 'message')} were written from {first:02}:00 to {last:02}:00."
    yield _line(material, "hours", "Hours", text, own[-1])

    busiest, most = Counter(f"{each:%A}" for each in times).most_common(1)[0]
    weekend = sum(each.weekday() >= 5 for each in times) / len(times)
    text = f"{busiest} is your busiest day ({most / len(times):.0%}). You write {weekend:.0%} at weekends."
    yield _line(material, "days", "Days", text, own[-1])
    yield _line(material, "venues", "Where you write", f"{_shares(own)}.", own[-1])

    for venue, label in (("mail", "Answering mail"), ("dm", "Answering direct messages")):
        waits = [(wait, each) for each in own if each.venue == venue and (wait := _wait_before(material, each))]
        if len(waits) >= _FEWEST:
            usual = _span(statistics.median(wait for wait, _ in waits))
            text = f"Half of your {len(waits):,} answers came within {usual}."
            yield _line(material, venue, label, text, waits[-1][1])


def _channels(material: Material, own: Sequence[StoredMessage]) -> list[Line]:
    written: defaultdict[Entry, list[StoredMessage]] = defaultdict(list)
    for message in own:
        for person in {material.people[each.id] for each in message.addressees if each.id in material.people}:
            written[person].append(message)
    regulars = sorted(written.items(), key=lambda each: (-len(each[1]), each[0].name))[:_MOST_PEOPLE]
    return [
        replace(
            _line(material, str(person.id), "", f"{count(len(sent), 'message')} from you, {_shares(sent)}.", sent[-1]),
            link=material.link(person.name),
        )
        for person, sent in regulars
        if len(sent) >= 3
    ]


def _shares(sent: Sequence[StoredMessage]) -> str:
    venues = Counter(_VENUES[message.venue] for message in sent).most_common()
    if len(venues) == 1:
        return f"all in {venues[0][0]}"
    return ", ".join(f"{number / len(sent):.0%} in {venue}" for venue, number in venues)


def _wait_before(material: Material, answer: StoredMessage) -> float | None:
    """Seconds since the other side wrote, when theirs was the message before and less than a week old."""
    before = material.home.db.execute(
        "SELECT own, ?2 - at FROM messages WHERE conversation = ?1 AND at < ?2 ORDER BY at DESC LIMIT 1",
        (answer.conversation, answer.at.timestamp()),
    ).fetchone()
    return float(before[1]) if before and not before[0] and before[1] < 7 * DAY else None


def _span(seconds: float) -> str:
    unit, length = ("minute", 60) if seconds < 5400 else ("hour", 3600) if seconds < 2 * DAY else ("day", DAY)
    return count(max(1, round(seconds / length)), unit)
