"""The invented owner that tests share, and short ways to give her messages."""

import itertools
import os
from datetime import UTC, datetime, timedelta

import pytest

from steward.evidence import intake, messages
from steward.evidence.message import Addressee, Message

NOW = datetime(2027, 3, 10, 9, tzinfo=UTC)  # A Wednesday.
MY_NAME, ME, MY_SLACK_ID = "Ada Byrne", "ada@firm.example", "U0ADA"
_numbers = itertools.count(1)


def name_of(address):
    return MY_NAME if address in (ME, MY_SLACK_ID) else address.split("@")[0].replace(".", " ").title()


def store(home, text, *, sender="ben@firm.example", to=(), hours_ago=1, **fields):
    """Store a mail, in a thread of its own unless `conversation` is given. `sender=ME` makes it the owner's."""
    number = next(_numbers)
    defaults = {
        "ref": f"mail:{number}@test.example",
        "venue": "mail",
        "conversation": f"thread-{number}",
        "at": NOW - timedelta(hours=hours_ago),
        "sender_name": name_of(sender),
        "own": sender in (ME, MY_SLACK_ID),
        "addressees": tuple(Addressee(each, name_of(each)) for each in to),
    }
    message = Message(sender=sender, text=text, **defaults | fields)
    with home.transaction():
        intake.add(home, message)
    return messages.get(home, message.ref)


def need(available, reason):
    """Skip a test whose tool is missing. In CI that is a failure."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
