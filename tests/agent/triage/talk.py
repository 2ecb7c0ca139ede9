"""Conversations for the built-in judge, written as short scripts.

    # What the case shows | venue [addressing or bulk] | subject
    Sender Name: text, with ¶ for a blank line and ↵ for a line break => what the message does

"me" is the owner. A sender may be followed by `+3h` (a longer wait) and `^1` (in the Slack thread of message 1).
A message may do any of: ask, promise, waiting, chase, close, suggest (a closure); `ask:03-05` also gives the due date.
The first message is sent at 09:00 on Tuesday 2 March 2027.
"""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from steward.jobs.triage.checking import check
from steward_agent.triage.builtin import propose
from steward_protocol.messages import BatchMessage, Party
from steward_protocol.triage import Anchor, OpenItem, TriageBatch

OWNER = Party(id="robin@example.org", name="Robin Achebe", is_owner=True)
START = datetime(2027, 3, 2, 9, tzinfo=UTC)
CASES = Path(__file__).parent / "cases"
_LINE = re.compile(r"(?P<who>[^:+^]+?)(?: \+(?P<hours>\d+)h)?(?: \^(?P<root>\d+))?: (?P<text>.*?)(?: => (?P<does>.*))?")


@dataclass
class Case:
    name: str
    messages: list[BatchMessage]
    expected: list[set[str]]


def person(name):
    return OWNER if name == "me" else Party(id=f"{name.split()[0].lower()}@example.com", name=name)


def script(*lines, venue="mail", manner="", subject="", name=""):
    parsed = [_LINE.fullmatch(line) for line in lines]
    others = [person(line["who"]) for line in parsed if line["who"] != "me"] or [person("Noor Haddad")]
    messages, at = [], START
    for number, line in enumerate(parsed, 1):
        sender, text = person(line["who"]), line["text"].replace("¶", "\n\n").replace("↵", "\n")
        at += timedelta(hours=int(line["hours"] or 0))
        in_a_room = venue in {"channel", "group"}
        mentioned = [each for each in dict.fromkeys(others) if f"@{each.name}" in text]
        room_addressing = "mentioned" if f"@{OWNER.name}" in text else "broadcast"
        previous = f"m{number - 1}" if venue == "mail" and number > 1 else None
        messages.append(
            BatchMessage(
                ref=f"m{number}",
                at=at,
                venue=venue,
                sender=sender,
                addressing=room_addressing if in_a_room else {"": "direct", "bulk": "direct"}.get(manner, manner),
                addressees=(mentioned if in_a_room else others[:1]) if sender.is_owner else [],
                subject=subject,
                text=text,
                parent=f"m{line['root']}" if line["root"] else previous,
                bulk=manner == "bulk" and not sender.is_owner,
            )
        )
        at += timedelta(minutes=5)
    return Case(name, messages, [set((line["does"] or "").split()) for line in parsed])


def read_cases(path):
    cases = []
    for block in re.split(r"(?m)^# ", path.read_text())[1:]:
        heading, *lines = block.strip().splitlines()
        name, place, subject = [*map(str.strip, heading.split("|")), ""][:3]
        venue, _, manner = place.partition(" ")
        cases.append(script(*lines, venue=venue, manner=manner, subject=subject, name=name))
    return cases


def judge(messages, **rest):
    """The judge's proposal, which the core's own check has accepted."""
    batch = TriageBatch(owner=OWNER, messages=messages, **rest)
    proposal = propose(batch)
    check(batch, proposal)
    return proposal


def judge_one_at_a_time(messages):
    """The verdicts and follow-ups when each message arrives alone."""
    verdicts, follow_ups, items = [], [], {}
    for position, message in enumerate(messages):
        context = [each.model_copy(update={"pending": False}) for each in messages[:position]]
        proposal = judge([*context, message], open_items=list(items.values()))
        verdicts += proposal.verdicts
        follow_ups += proposal.follow_ups
        for raised in proposal.verdicts[0].raises:
            anchor = Anchor(ref=message.ref, kind=raised.kind)
            other = Party(id=raised.counterparty, name="") if raised.counterparty else None
            items[anchor] = OpenItem(anchor=anchor, title=raised.title, quote=raised.quote, counterparty=other)
        for follow_up in proposal.follow_ups:
            if follow_up.action == "close" and follow_up.sure:
                del items[follow_up.item]
    return verdicts, follow_ups


def doings(messages, verdicts, follow_ups, *, dated=True):
    """What each message did, in the words of a script."""
    done = {message.ref: set() for message in messages}
    events = [(verdict.ref, raised.kind, raised.due) for verdict in verdicts for raised in verdict.raises]
    events += [(each.citation.ref, each.action if each.sure else "suggest", each.due) for each in follow_ups]
    for ref, event, due in events:
        done[ref].add(f"{event}:{due:%m-%d}" if due and dated else event)
    return list(done.values())
