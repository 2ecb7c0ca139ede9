"""Progress of a long task, on standard error."""

import sys
import time
from typing import Self


class Meter:
    """One line rewritten on a terminal; elsewhere, a line for each quarter."""

    def __init__(self, label: str, *, after_seconds: float = 0) -> None:
        self._label = label
        self._silent_until = time.monotonic() + after_seconds
        self._on_terminal = sys.stderr.isatty()
        self._shown: int | None = None

    def show(self, done: int, total: int) -> None:
        percent = 100 * done // total
        step = percent if self._on_terminal else percent // 25
        if step != self._shown and time.monotonic() >= self._silent_until:
            self._shown = step
            line = f"{self._label}: {percent}%"
            print(f"\r{line}" if self._on_terminal else f"{line}\n", end="", file=sys.stderr, flush=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._on_terminal and self._shown is not None:
            print(file=sys.stderr)
