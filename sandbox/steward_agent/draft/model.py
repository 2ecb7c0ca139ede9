"""The model's wording of a draft."""

import json
from pathlib import Path

from steward_agent import inference
from steward_protocol.drafts import DraftBatch, DraftProposal
from steward_protocol.language.words import shortened

_INSTRUCTIONS = Path(__file__).with_name("instructions.txt")
_MESSAGE_CHARACTERS = 1200


def propose(batch: DraftBatch) -> DraftProposal:
    shown = {
        "item": {"kind": batch.kind, "title": batch.title, "due": batch.due and f"{batch.due:%a %Y-%m-%d}"},
        "today": f"{batch.today:%a %Y-%m-%d}",
        "messages": [
            {
                "from": "the owner" if each.sender.is_owner else "the other person",
                "on": f"{each.at:%a %Y-%m-%d}",
                "subject": each.subject,
                "text": shortened(each.text, _MESSAGE_CHARACTERS),
            }
            for each in batch.messages
        ],
    }
    return inference.complete(_INSTRUCTIONS.read_text("utf-8"), json.dumps(shown, ensure_ascii=False), DraftProposal)
