"""The service's log. It holds job names, counts and source locations: never text, addresses, queries or keys."""

import logging
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_FRAMES = 6


def describe(error: BaseException) -> str:
    """The kind of error and where it arose. Its message is left out, because that may quote mail."""
    frames = reversed(traceback.extract_tb(error.__traceback__)[-_FRAMES:])
    places = ("/".join(Path(frame.filename).parts[-2:]) + f":{frame.lineno}" for frame in frames)
    return f"{type(error).__name__} at {' < '.join(places)}"


@contextmanager
def surviving(log: logging.Logger, what: str) -> Iterator[list[Exception]]:
    """Log the block's failure and carry on. The list holds the failure, if there was one."""
    failures: list[Exception] = []
    try:
        yield failures
    except Exception as error:
        failures.append(error)
        log.error("%s failed: %s", what, describe(error))


class _RedactingFormatter(logging.Formatter):
    """Libraries put requests and values in their messages, so only the source location of their records is logged."""

    def format(self, record: logging.LogRecord) -> str:
        ours = record.name.startswith("steward.")
        text = record.getMessage() if ours else f"{record.name} reported from {record.filename}:{record.lineno}"
        if record.exc_info and record.exc_info[1]:
            text += f": {describe(record.exc_info[1])}"
        return f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')} {record.levelname.lower()} {text}"


@contextmanager
def logging_to_stderr() -> Iterator[None]:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_RedactingFormatter())
    root, ours = logging.getLogger(), logging.getLogger("steward")
    root.addHandler(handler)
    ours.setLevel(logging.INFO)
    try:
        yield
    finally:
        ours.setLevel(logging.NOTSET)
        root.removeHandler(handler)
