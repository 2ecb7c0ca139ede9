"""Reading LoCoMo dialogues (Maharana et al. 2024, snap-research/locomo) as chat messages and questions."""

import json
import re
import sys
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from steward.evidence.message import Message

# The fifth category's questions have no answer, so there is nothing to recall.
_TYPES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop"}


@dataclass(frozen=True)
class Question:
    text: str
    type: str
    evidence: frozenset[str]
    """Refs of the turns that the authors marked."""


@dataclass(frozen=True)
class Dialogue:
    name: str
    messages: list[Message]
    questions: list[Question]


def read_dialogues(folder: Path) -> list[Dialogue]:
    """One from each JSON file in the folder."""
    paths = sorted(folder.glob("*.json"))
    if not paths:
        sys.exit(f"There are no .json files in {folder}. Give a folder with one LoCoMo dialogue in each file.")
    return [_read(path) for path in paths]


def _read(path: Path) -> Dialogue:
    data = json.loads(path.read_text("utf-8"))
    senders = {data["speaker_a"]: "U0000000A", data["speaker_b"]: "U0000000B"}
    turns = {}
    for session in filter(re.compile(r"session_\d+").fullmatch, data):
        start = datetime.strptime(data[f"{session}_date_time"], "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
        for number, turn in enumerate(data[session]):
            at = start + timedelta(seconds=20 * number)
            turns[turn["dia_id"]] = Message(
                ref=f"slack:D1:{at.timestamp():.0f}.{len(turns):06d}",
                venue="dm",
                conversation="slack:D1",
                at=at,
                sender=senders[turn["speaker"]],
                sender_name=turn["speaker"],
                text=turn["text"],
            )
    questions = [
        Question(each["question"], _TYPES[each["category"]], frozenset(turns[turn].ref for turn in each["evidence"]))
        for each in data["qa"]
        if each["category"] in _TYPES and each.get("evidence") and set(each["evidence"]) <= turns.keys()
    ]
    return Dialogue(path.stem, list(turns.values()), questions)
