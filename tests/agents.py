"""Scripted agents, which run in any runtime, and a small job for them to work on."""

import textwrap
from collections import Counter

from steward.boundary.proposals import running_agent
from steward.boundary.proposals.work import Offer, Refusal
from steward_protocol.base import Closed

_PRELUDE = """
import os, sys, time
from steward_agent import link, loop
from steward_protocol.base import Closed

class Numbered(Closed):
    number: int

core = link.connect("proposals", timeout=None)

def lease():
    response = core.post("/v1/proposals/lease")
    return response.json() if response.status_code == 200 else None

def answer(leased, **envelope):
    return core.post("/v1/proposals/" + leased["id"], json={"version": 1, **envelope})

def judge_with(function):
    "Run the real loop, with `function(number)` as the judge."
    def propose(batch: Numbered):
        return Numbered(number=function(batch.number))
    loop.proposer = lambda kind, agent: propose
    loop.work("scripted", int(sys.argv[1]))
"""

DOUBLING = "judge_with(lambda number: number * 2)"


def script(monkeypatch, source):
    """Have `work_through` run this source, which may use the names in the prelude, in place of the agent."""
    program = _PRELUDE + textwrap.dedent(source)
    monkeypatch.setattr(running_agent, "agent_arguments", lambda agent, places: ["-c", program, str(places)])


class Numbered(Closed):
    number: int


class Numbers:
    """A job that wants each number doubled, and gives each three tries."""

    def __init__(self, count, kind="triage"):
        self.kind = kind
        self.pending = list(range(1, count + 1))
        self.answers = {}
        self.failures = []

    def next_offer(self, leased):
        tries = Counter(number for number, _ in self.failures)
        for number in self.pending:
            if number not in leased and tries[number] < 3:
                return self._offer(number)
        return None

    def _offer(self, number):
        def apply(proposal):
            if Numbered.model_validate(proposal).number != number * 2:
                raise Refusal("wrong")
            self.answers[number] = number * 2
            self.pending.remove(number)

        return Offer(number, Numbered(number=number), (), apply, lambda why: self.failures.append((number, why)))
