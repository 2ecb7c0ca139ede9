"""Progress of a long task, on standard error."""

import shutil
import sys
import time
from typing import Self


class StatusLine:
    """One line rewritten on a terminal; elsewhere, a new line now and then."""

    def __init__(self, *, log_every_seconds: float = 30) -> None:
        self._on_terminal, self._is_showing = sys.stderr.isatty(), False
        self._interval, self._logged_at = log_every_seconds, time.monotonic()

    def show(self, text: str) -> None:
        if self._on_terminal:
            self._is_showing = True
            print(f"\r\x1b[K{text[: shutil.get_terminal_size().columns - 1]}", end="", file=sys.stderr, flush=True)
        elif time.monotonic() - self._logged_at >= self._interval:
            self._logged_at = time.monotonic()
            print(text, file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._is_showing:
            self._is_showing = False
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()


class Meter:
    """One line rewritten on a terminal; elsewhere, a line for each quarter."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._on_terminal = sys.stderr.isatty()
        self._shown: int | None = None

    def show(self, done: int, total: int) -> None:
        percent = 100 * done // total
        step = percent if self._on_terminal else percent // 25
        if step != self._shown:
            self._shown = step
            line = f"{self._label}: {percent}%"
            print(f"\r{line}" if self._on_terminal else f"{line}\n", end="", file=sys.stderr, flush=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._on_terminal and self._shown is not None:
            print(file=sys.stderr)
