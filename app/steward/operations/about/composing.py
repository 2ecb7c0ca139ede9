"""Putting a summary together: where it stands, what was decided, what is open and what is next."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from steward.base.errors import NotFound, StewardError
from steward.base.text import count
from steward.boundary.proposals.routing import load_routing
from steward.evidence.calendar.meetings import Meeting
from steward.evidence.message import StoredMessage
from steward.evidence.parties import best_name
from steward.evidence.threads import without_prefixes
from steward.memory import claims
from steward.memory.ageing import is_upcoming
from steward.memory.claim_text import names, topic_of
from steward.memory.claims import COPIED_KINDS, Claim
from steward.memory.pages.lines import claim_line
from steward.memory.trust import trusted_parties
from steward.operations.about import meeting, subjects
from steward.operations.about.prose import model_lines
from steward.operations.about.sentences import Sentence, weighed
from steward.operations.about.subjects import Subject
from steward.operations.about.summary import About, AboutLine, AboutSection, item_line
from steward.recall.answers.corrected_text import as_corrected
from steward.store.caller import Caller
from steward.store.home import Home
from steward_protocol.language.words import folded, shortened

_MOST_LINES = 6
_MOST_OPEN = 12
_MOST_CHOSEN = 4
_HEADINGS = {
    "who": "Who",
    "stands": "Where it stands",
    "decided": "Decided",
    "open": "Open",
    "next": "Next",
    "notes": "Your notes",
}

Parts = dict[str, list[AboutLine]]


def about(home: Home, wanted: str, *, use_model: bool = True) -> About:
    """The model writes it if one is connected. What is open, and the owner's own words, never pass through it."""
    subject = _find(home, " ".join(wanted.split()))
    if isinstance(subject, Meeting):
        return meeting.preparation(home, subject)
    lines, notices = _Lines(home, subject), list(subject.notices)
    routing = load_routing(home)
    shown = [each for each in lines.said if each.text and routing.may_see("model", each)] if use_model else []
    parts = None
    if shown and "model" in routing.judges:
        try:
            parts = lines.written(wanted, shown)
        except StewardError as error:
            notices.append(f"{error} These are the messages' own sentences.")
        if parts and (unseen := sum(bool(each.text) for each in lines.said) - len(shown)):
            notices.append(f"The model was not shown {count(unseen, 'bulk or withheld message')}.")
    filled = parts or lines.chosen()
    sections = [AboutSection(heading, filled[part]) for part, heading in _HEADINGS.items() if filled[part]]
    return About(subject.title, subject.kind, sections, "model" if parts else "builtin", notices)


def _find(home: Home, wanted: str) -> Subject | Meeting:
    """A coming meeting's title comes after people and projects, and before the thread of its invitation."""
    try:
        subject = meeting.asked_for(home, wanted) or subjects.find(home, wanted)
    except NotFound:
        if found := meeting.titled(home, wanted, exactly=False):
            return found
        raise
    is_a_thread = isinstance(subject, Subject) and subject.kind == "thread"
    return (meeting.titled(home, wanted, exactly=True) if is_a_thread else None) or subject


def about_for_agent(home: Home, caller: Caller, *, subject: str) -> About:
    """Catch up on a person, project, meeting, thread (subject or ref) or item: status, decisions, open and next."""
    caller.require("mail")
    return about(home, subject)


class _Lines:
    def __init__(self, home: Home, subject: Subject) -> None:
        self._home, self._subject, self._now = home, subject, home.now()
        self._trusted = trusted_parties(home)
        self.said = as_corrected(home, subject.messages)

    def chosen(self) -> Parts:
        """Memory's claims first, and then sentences that no claim covers."""
        parts = self._from_rows(self._subject.claims)
        ids = [each.id for each in self.said]
        covered = [each.quote for each in claims.around_messages(self._home, ids) if each.quote]
        covered = [folded(quote) for quote in (*covered, *(item.quote for item in self._subject.items)) if quote]
        left = [
            each
            for each in weighed(self.said, self._subject.spellings, self._now.date())
            if not any(names(folded(each.text), quote) or names(quote, folded(each.text)) for quote in covered)
        ]
        decided = [each for each in left if each.is_decision][-_MOST_CHOSEN:]
        coming = [each for each in left if each.day and not each.is_question and each not in decided][-_MOST_CHOSEN:]
        rest = [each for each in left if each not in decided and each not in coming]
        for part, sentences in (
            ("stands", self._latest_news([each for each in rest if each.is_news])),
            ("decided", decided),
            ("next", sorted(coming, key=lambda each: each.day or date.max)),
            ("open", self._unanswered(rest)),
        ):
            parts[part] += [self._quoting(each.text, each.message) for each in sentences]
        if self.said and not any(parts[part] for part in ("stands", "decided", "next")):
            last = self.said[-1]
            parts["stands"] = [self._quoting(shortened(last.text or last.subject, 200), last)]
        for part in ("stands", "decided"):
            parts[part].sort(key=lambda line: line.at)
        return parts

    def written(self, wanted: str, shown: list[StoredMessage]) -> Parts:
        parts = self._from_rows([each for each in self._subject.claims if each.is_correction or _is_contact(each)])
        by_ref = {each.ref: each for each in shown}
        for line in model_lines(self._home, wanted, shown):
            cited = [by_ref[each.ref] for each in line.citations]
            parts[line.part].append(self._of_messages(" ".join(line.text.split()), cited))
        return parts

    def _from_rows(self, standing: Iterable[Claim]) -> Parts:
        parts: Parts = {part: [] for part in _HEADINGS}
        for claim in standing:
            if part := self._part_for(claim):
                parts[part].append(self._of_claim(claim))
        parts = {part: lines[-_MOST_LINES:] for part, lines in parts.items()}
        for item in self._subject.items[:_MOST_OPEN]:
            parts["open" if item.status in ("open", "snoozed") else "stands"].append(item_line(item))
        return parts

    def _part_for(self, claim: Claim) -> str | None:
        if claim.kind in COPIED_KINDS:
            return "notes"
        if _is_contact(claim):
            return "who"
        if claim.kind == "date":
            return "next" if is_upcoming(claim, self._now) else None if claim.stale else "stands"
        return {"decision": "decided", "blocker": "open", "term": None}.get(claim.kind, "stands")

    def _latest_news(self, statements: list[Sentence]) -> list[Sentence]:
        """The best sentence of each of the latest conversations. In one thread, of its first and latest messages."""
        is_one_thread = self._subject.kind in ("thread", "item")
        groups: dict[object, list[Sentence]] = {}
        for each in statements:
            message = each.message
            occasion = (message.conversation, None if message.venue == "mail" else message.at.date())
            group = message.id if is_one_thread else occasion
            earlier = groups.pop(group, [])
            is_same_message = message.venue != "mail" or (earlier and earlier[-1].message is message)
            groups[group] = [*earlier, each] if is_same_message else [each]
        chosen = list(groups.values())
        chosen = [*chosen[:1], *chosen[1:][-_MOST_CHOSEN:]] if is_one_thread else chosen[-_MOST_CHOSEN:]
        each_gives = max(1, _MOST_CHOSEN // max(len(chosen), 1)) if is_one_thread else 1
        best = [each for group in chosen for each in sorted(group, key=lambda each: -each.weight)[:each_gives]]
        return [each for each in statements if each in best]

    def _unanswered(self, sentences: list[Sentence]) -> list[Sentence]:
        """A question in a thread's last message has had no reply there."""
        is_a_thread = self._subject.kind == "thread"
        return [each for each in sentences if is_a_thread and each.is_question and each.message is self.said[-1]][:2]

    def _of_claim(self, claim: Claim) -> AboutLine:
        line = claim_line(replace(claim, subject=""))
        quoted = f"“{line.quote}”" if line.quote else line.text
        if claim.message and _is_contact(claim):
            text = f"{topic_of(claim)}: {claim.value}"
        else:
            text = f"{line.label}: {quoted}" if line.label else quoted
        remarks = f" ({', '.join(line.remarks)})" if line.remarks else ""
        by = "You" if claim.trust == "owner" else best_name(self._home, claim.author, claim.author_name)
        return AboutLine(
            text + remarks, (claim.ref or f"claim:{claim.id}",), by, claim.said_at, claim.trust == "stranger"
        )

    def _quoting(self, text: str, message: StoredMessage) -> AboutLine:
        """A person's or a project's sentences come from many threads, so each says which."""
        is_one_of_many = self._subject.kind in ("person", "project") and message.venue == "mail" and message.text
        thread = shortened(without_prefixes(message.subject), 60) if is_one_of_many else ""
        is_telling = thread and folded(thread) != folded(self._subject.title)
        return self._of_messages(f"{thread}: “{text}”" if is_telling else f"“{text}”", [message])

    def _of_messages(self, text: str, cited: list[StoredMessage]) -> AboutLine:
        writers = ("You" if each.own else best_name(self._home, each.sender, each.sender_name) for each in cited)
        return AboutLine(
            text,
            sources=tuple(dict.fromkeys(each.ref for each in cited)),
            by=", ".join(dict.fromkeys(writers)),
            at=max(each.at for each in cited),
            stranger=any(not each.own and (each.dmarc_failed or each.sender not in self._trusted) for each in cited),
        )


def _is_contact(claim: Claim) -> bool:
    return claim.kind == "contact" or claim.topic == "role"
