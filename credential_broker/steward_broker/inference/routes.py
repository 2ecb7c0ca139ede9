"""The judge's one route."""

import functools
import threading

from fastapi import APIRouter

from steward_broker.exchange import CurrentExchange
from steward_broker.inference.asking import ask, limits_for
from steward_broker.inference.chat import plain_schema
from steward_broker.inference.connection import key_for
from steward_broker.limits import count_request
from steward_broker.refusal import Refusal
from steward_protocol.inference import INFERENCE_PATH, Completion, Question


def judge_routes() -> APIRouter:
    routes = APIRouter()

    @routes.post(INFERENCE_PATH)
    def infer(untrusted: Question, exchange: CurrentExchange) -> Completion:
        state, line, model = exchange.state, exchange.line, exchange.approved.model
        line.service = "inference"
        if model is None:
            raise Refusal("no_model", "No model is connected. Run `steward connect model`.")
        limits = limits_for(exchange.approved.policy_file.policy, model.url)
        question = untrusted.model_copy(update={"output_schema": plain_schema(untrusted.output_schema)})
        count_request(state.store, "inference", limits.requests_per_minute)
        line.allowed = True
        with _places(limits.concurrent_requests):
            answer = ask(state.store, limits, model, key_for(state, model), question)
        line.tokens = answer.tokens
        return answer.completion

    return routes


@functools.cache
def _places(count: int) -> threading.Semaphore:
    return threading.Semaphore(count)
