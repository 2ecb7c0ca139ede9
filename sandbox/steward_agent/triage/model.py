"""The model judge: show it one conversation, and keep what the core would accept of its answer."""

from importlib.resources import files

from steward_agent.inference import TooLong, complete
from steward_agent.triage.model_answer import Findings
from steward_agent.triage.model_format import TriageReply, schema_for
from steward_agent.triage.model_view import View
from steward_agent.triage.screening import is_surely_nothing
from steward_protocol.messages import BatchMessage
from steward_protocol.triage import TriageBatch, TriageProposal

_INSTRUCTIONS = files(__package__).joinpath("model_prompt.txt").read_text(encoding="utf-8")


def propose(batch: TriageBatch) -> TriageProposal:
    findings = Findings(batch)
    if not is_surely_nothing(batch):
        _judge(findings, [message for message in batch.messages if message.pending], spare=False)
    return findings.proposal()


def _judge(findings: Findings, new: list[BatchMessage], *, spare: bool) -> None:
    """When it does not fit, show less context, then fewer messages, then one in pieces. No new text goes unread."""
    view = View(findings.batch, new, findings.open_items(), spare=spare)
    try:
        findings.take(view, complete(_INSTRUCTIONS, view.text, TriageReply, schema_for(view)))
    except TooLong:
        if not spare and View(findings.batch, new, findings.open_items(), spare=True).text != view.text:
            parts = [new]
        elif len(new) > 1:
            parts = [new[: len(new) // 2], new[len(new) // 2 :]]
        elif middle := len(sentences := view.sentences(new[0])) // 2:
            halves = sentences[:middle], sentences[middle:]
            parts = [[new[0].model_copy(update={"text": "\n\n".join(half)})] for half in halves]
        else:
            raise
        for part in parts:
            _judge(findings, part, spare=True)
