"""Keeping the built-in judge's agent from one job to the next, since starting one costs more than judging a mail."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

from steward.store.home import Home

if TYPE_CHECKING:
    from steward.boundary.proposals.running_agent import RunningAgent


class SpareAgent:
    """At most one idle agent. It holds no lease, and gets no other once anything that it read may have been erased."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._agent: RunningAgent | None = None
        self._erasures = 0

    @contextmanager
    def offered(self) -> Iterator[None]:
        """The block's work may take the agent, and may leave one."""
        if self._erasures != (erasures := self._count_erasures()):
            self.close()
        self._erasures, token = erasures, _offered.set(self)
        try:
            yield
        finally:
            _offered.reset(token)

    def take(self) -> "RunningAgent | None":
        agent, self._agent = self._agent, None
        return agent

    def keep(self, agent: "RunningAgent") -> None:
        self.close()
        self._agent = agent

    def close(self) -> None:
        if agent := self.take():
            agent.close()

    def _count_erasures(self) -> int:
        row = self._home.db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'erasures'").fetchone()
        return int(row[0]) if row else 0


_offered: ContextVar[SpareAgent | None] = ContextVar("spare agent", default=None)


def on_offer() -> SpareAgent | None:
    return _offered.get()
