"""Preparing for a meeting: who is coming, what is open with each, and what changed since the owner last met them."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from steward.base.text import count
from steward.evidence import identity_links, messages
from steward.evidence.calendar import finding
from steward.evidence.calendar.meetings import REF, Calendar, Meeting
from steward.evidence.calendar.version import Person
from steward.evidence.threads import without_prefixes
from steward.ledger.listing import list_items
from steward.memory.changes import changes_since
from steward.memory.claim_text import day
from steward.operations.about.summary import About, AboutLine, AboutSection, item_line
from steward.operations.agenda import items_by_person
from steward.recall.answers.corrected_text import as_corrected
from steward.store.home import Home
from steward_protocol.language.words import folded, shortened

_NEWS_DAYS = 14
"""For someone whom the owner has not met within a year."""
_MOST_CHANGES = 4
_MOST_THREADS = 3
_MOST_READ = 30
_ASKED = re.compile(
    r"(?:(?:my|the|our) )?(?:next meeting|(?:next )?meeting with (?P<who>.+)|(?:next )?(?P<title>.+) meeting)",
    re.IGNORECASE,
)


def asked_for(home: Home, wanted: str) -> Meeting | None:
    """The meeting that a ref names, or "next meeting", "meeting with Ben" or "budget meeting"."""
    if wanted.startswith(REF):
        return finding.by_ref(home, wanted)
    if not (asked := _ASKED.fullmatch(wanted)):
        return None

    def fits(meeting: Meeting) -> bool:
        if asked["who"]:
            return bool(finding.people_called(meeting, asked["who"]))
        return finding.is_titled(meeting, asked["title"]) if asked["title"] else not meeting.all_day

    return next(finding.coming(Calendar(home), home.now(), fits), None)


def titled(home: Home, wanted: str, *, exactly: bool) -> Meeting | None:
    def fits(meeting: Meeting) -> bool:
        return folded(meeting.title) == folded(wanted) if exactly else finding.is_titled(meeting, wanted)

    return next(finding.coming(Calendar(home), home.now(), fits), None)


def preparation(home: Home, meeting: Meeting) -> About:
    """From rows alone, so nothing of an event reaches a model."""
    writer = _Writer(home, meeting)
    open_with = items_by_person(home, list_items(home))
    sections = {"When": writer.when(), "Who is coming": writer.who()}
    for person in meeting.people:
        sections.setdefault(f"Open with {person.name}", []).extend(map(item_line, open_with.get(person.address, ())))
    sections["Since you last met"] = [line for person in meeting.people for line in writer.news(person)]
    filled = [AboutSection(heading, lines) for heading, lines in sections.items() if lines]
    return About(meeting.title, "meeting", filled, "builtin", [])


class _Writer:
    def __init__(self, home: Home, meeting: Meeting) -> None:
        self._home, self._meeting, self._now = home, meeting, home.now()
        self._organiser = next((each.name for each in meeting.people if each.address == meeting.organiser), "You")
        self._last_met = self._latest_with_each()

    def when(self) -> list[AboutLine]:
        meeting = self._meeting
        answer = {"unanswered": " You have not answered.", "declined": " You declined."}.get(meeting.answer, "")
        lines = [self._line(f"{finding.described(meeting)}.{answer}", meeting)]
        invitations = [message for ref in meeting.sources[-1:] if (message := messages.find(self._home, ref))]
        for mail in as_corrected(self._home, invitations):
            if mail.text:
                text = f"“{shortened(mail.text, 300)}”"
                lines.append(AboutLine(text, (mail.ref,), mail.sender_name, mail.at, meeting.unsolicited))
        return lines

    def who(self) -> list[AboutLine]:
        meeting, lines = self._meeting, []
        for each in meeting.people:
            met = self._last_met.get(each.address)
            remarks = [
                "organiser" if each.address == meeting.organiser else each.answer.replace("unanswered", ""),
                f"last met {day(met.start)} at “{met.title}”" if met else "",
            ]
            lines.append(self._line(", ".join([f"{each.name} <{each.address}>", *filter(None, remarks)]), meeting))
        if (others := meeting.invited - len(meeting.people) - 1) > 0:  # One is the owner.
            lines.append(self._line(f"{count(others, 'other')} invited", meeting))
        return lines

    def news(self, person: Person) -> Iterator[AboutLine]:
        """The changes that they reported, and then their latest word in other threads."""
        met = self._last_met.get(person.address)
        since = met.end if met else self._now - timedelta(days=_NEWS_DAYS)
        identities = identity_links.identities_of(self._home, person.address)
        ids = [each for identity in identities for each in self._written_by(identity, since)]
        said = as_corrected(self._home, messages.by_id(self._home, ids))
        refs = {each.ref for each in said}
        changes = [each for each in changes_since(self._home, since) if each.ref in refs] if refs else []
        for change in changes[:_MOST_CHANGES]:
            yield AboutLine(f"{change.subject}: {change.text}", (change.ref,), person.name, change.at)
        told = {each.ref for each in changes[:_MOST_CHANGES]}
        latest = {each.conversation: each for each in said if each.text}
        for mail in sorted(latest.values(), key=lambda each: each.at)[-_MOST_THREADS:]:
            if mail.ref not in told:
                text = ": ".join(filter(None, [without_prefixes(mail.subject), f"“{shortened(mail.text, 160)}”"]))
                yield AboutLine(text, (mail.ref,), person.name, mail.at)

    def _written_by(self, identity: str, since: datetime) -> list[int]:
        rows = self._home.db.execute(
            "SELECT id FROM messages WHERE sender = ? AND at > ? AND state = 'present' AND NOT (bulk OR dmarc_failed) "
            "AND NOT EXISTS (SELECT 1 FROM events WHERE message = messages.id) ORDER BY at DESC LIMIT ?",
            (identity, since.timestamp(), _MOST_READ),
        )
        return [each for (each,) in rows]

    def _latest_with_each(self) -> dict[str, Meeting]:
        wanted, found = {each.address for each in self._meeting.people}, dict[str, Meeting]()
        for meeting in finding.past(Calendar(self._home), min(self._now, self._meeting.start)) if wanted else ():
            for each in meeting.people:
                if each.address in wanted and each.answer != "declined":
                    found.setdefault(each.address, meeting)
            if len(found) == len(wanted):
                break
        return found

    def _line(self, text: str, meeting: Meeting) -> AboutLine:
        return AboutLine(text, meeting.sources or (meeting.ref,), self._organiser, meeting.start, meeting.unsolicited)
