"""Whatever the messages say, the core accepts the judge's proposal."""

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steward_protocol.messages import MAX_TEXT, BatchMessage, Party
from steward_protocol.triage import Anchor, OpenItem, StatedPriority
from tests.agent.triage.talk import CASES, OWNER, judge, judge_one_at_a_time, read_cases, script

SAID = [message.text for path in sorted(CASES.glob("*.txt")) for case in read_cases(path) for message in case.messages]
AWKWARD = [
    "?",
    "\n",
    "\n\n",
    ", ",
    " — ",
    "@",
    '"',
    "İ",
    "ﬁ",
    "e\u0301",
    "\u00a0",
    "\x1c",
    "。",
    "by 9999-12-31",
    "x" * 700,
]
PEOPLE = [OWNER, Party(id="tess@example.com", name="Tess Moran"), Party(id="U2", name=""), Party(id="U3", name=", ")]

pieces = (
    st.sampled_from(SAID) | st.sampled_from(" ".join(SAID).split(" ")) | st.sampled_from(AWKWARD) | st.text(max_size=8)
)
texts = st.builds(str.join, st.sampled_from(["", " ", ". "]), st.lists(pieces, max_size=4))
moments = st.datetimes(datetime(1971, 1, 1), datetime(2300, 1, 1), timezones=st.just(UTC))  # noqa: DTZ001


@st.composite
def conversations(draw):
    venue, at, messages = draw(st.sampled_from(["mail", "dm", "group", "channel"])), draw(moments), []
    for number in range(draw(st.integers(1, 7))):
        sender = draw(st.sampled_from([OWNER, *PEOPLE]))
        at += timedelta(hours=draw(st.sampled_from([0, 0, 1, 30])))
        message = BatchMessage(
            ref=f"m{number}",
            at=at,
            venue=venue,
            sender=sender,
            addressing=draw(st.sampled_from(["direct", "mentioned", "broadcast"])),
            addressees=draw(st.lists(st.sampled_from(PEOPLE), max_size=2)) if sender.is_owner else [],
            subject=draw(pieces),
            text=draw(texts),
            parent=draw(st.sampled_from([None, None, "gone", *(each.ref for each in messages)])),
            bulk=draw(st.integers(0, 9)) == 9,
        )
        messages.append(message)
    return messages


@settings(max_examples=250, deadline=None, derandomize=True)
@given(conversations(), st.data())
def test_no_mix_of_context_open_items_and_text_is_refused(messages, data):
    messages = [each.model_copy(update={"pending": data.draw(st.booleans())}) for each in messages]
    items = [
        OpenItem(
            anchor=Anchor(ref=each.ref, kind=data.draw(st.sampled_from(["promise", "waiting"])) if own else "ask"),
            title="Anything",
            quote=each.text[:50],
            counterparty=data.draw(st.sampled_from([None, *PEOPLE[1:]])) if own else each.sender,
        )
        for each in messages
        if not each.pending
        for own in [each.sender.is_owner]
    ]
    proposal = judge(messages, open_items=items, priorities=[StatedPriority(id=7, text=data.draw(texts))])
    assert [verdict.ref for verdict in proposal.verdicts] == [each.ref for each in messages if each.pending]


@settings(max_examples=100, deadline=None, derandomize=True)
@given(conversations())
def test_the_same_items_are_raised_however_the_messages_arrive(messages):
    # Someone can be a counterparty only once a batch holds them, so the first message introduces everyone.
    introduction = messages[0].model_copy(update={"ref": "hello", "sender": OWNER, "addressees": PEOPLE, "text": "Hi"})
    messages = [introduction, *messages]
    proposal = judge(messages)
    assert judge_one_at_a_time(messages) == (proposal.verdicts, proposal.follow_ups)


@pytest.mark.parametrize(
    "unit", ["can you ", "a, ", "Tess, ", "please ", "? ", '"you ', "by 1/", " ", "I'll ", "ok ", "."]
)
def test_the_longest_message_of_one_repeated_phrase_is_judged(unit):
    messages = script("Tess Moran: can you send the rota?", "me: x", "Tess Moran: x", venue="dm").messages
    messages[1:] = [each.model_copy(update={"text": (unit * MAX_TEXT)[:MAX_TEXT]}) for each in messages[1:]]
    assert judge(messages).verdicts[0].raises[0].title == "Send the rota for Tess"
