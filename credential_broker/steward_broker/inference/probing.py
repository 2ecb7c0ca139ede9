"""The connection test: one fixed question, asked in several ways to learn what the server takes and honours."""

import re
from dataclasses import dataclass

from steward_broker.inference.asking import ModelReply, ask, ask_in
from steward_broker.inference.chat import THINKING_BOUNDS
from steward_broker.refusal import Refusal
from steward_broker.store import Store
from steward_protocol.control import ModelEndpoint
from steward_protocol.inference import Question
from steward_protocol.policy import Inference

# Only the schema names `enforced`, so a model that merely obeys the instructions leaves it out.
_TEST = Question(
    instructions='Reply with this JSON and nothing else: {"ready": true}',
    content="Are you ready?",
    output_schema={
        "type": "object",
        "properties": {"ready": {"type": "boolean"}, "enforced": {"type": "boolean"}},
        "required": ["ready", "enforced"],
        "additionalProperties": False,
    },
)


@dataclass(frozen=True)
class Probe:
    store: Store
    limits: Inference
    key: str | None

    def run(self, model: ModelEndpoint) -> ModelEndpoint:
        """`model`, with what was learnt."""
        model, reply = self._first_answer(model)
        if reply.thought:
            model, reply = self._bound_thinking(model, reply)
        if model.dialect in ("json_schema", "json_object_with_schema") and not _has(reply, "enforced"):
            # The server took the schema and ignored it, so the schema has to go in the prompt.
            model, reply = self._first_answer(model.model_copy(update={"dialect": "json_object"}))
        if not _has(reply, "ready"):
            raise Refusal("no_json", "The model answers, but not in JSON. Choose an instruction-tuned model.", 502)
        unstored = model.model_copy(update={"takes_store": True})
        return unstored if self._answer_if_accepted(unstored) else model

    def _first_answer(self, model: ModelEndpoint) -> tuple[ModelEndpoint, ModelReply]:
        try:
            reply = ask(self.store, self.limits, model, self.key, _TEST)
        except Refusal as refusal:
            if refusal.reason != "parameters_refused" or model.reasoning_parameters:
                raise
            return self._first_answer(model.model_copy(update={"reasoning_parameters": True}))
        return model.model_copy(update={"dialect": reply.dialect}), reply

    def _bound_thinking(self, model: ModelEndpoint, unbounded: ModelReply) -> tuple[ModelEndpoint, ModelReply]:
        """A server may accept a switch and ignore it, so one counts only if the thinking stops."""
        for thinking in THINKING_BOUNDS:
            bounded = model.model_copy(update={"thinking": thinking})
            reply = self._answer_if_accepted(bounded)
            if reply and (thinking == "low" or not reply.thought):
                return bounded, reply
        return model.model_copy(update={"thinking": "unbounded"}), unbounded

    def _answer_if_accepted(self, model: ModelEndpoint) -> ModelReply | None:
        try:
            return ask_in(model.dialect, self.store, self.limits, model, self.key, _TEST)
        except Refusal as refusal:
            if refusal.reason not in ("request_rejected", "parameters_refused"):
                raise
            return None


def _has(reply: ModelReply, field: str) -> bool:
    return bool(re.search(rf'"{field}"\s*:\s*(true|false)', reply.completion.text))
