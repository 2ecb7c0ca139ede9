"""How a sync went, in words."""

import math
from collections import Counter
from dataclasses import dataclass

from steward.base.errors import StewardError, Untrusted
from steward.base.text import count
from steward.jobs.sources.pages import FORGERIES
from steward.jobs.sources.queue import MAX_TRIES, Queued
from steward.jobs.sources.steps import Step

_NAMED = 3
_FOLDERS_NAMED = 10


@dataclass(frozen=True)
class Problem:
    text: str
    exit_code: int = 0


def summary(source: str, changes: Counter[str]) -> str:
    parts = [count(changes["arrived"], "new message")] if changes["arrived"] else []
    parts += [f"{changes[change]:,} {change}" for change in ("edited", "deleted", "restored") if changes[change]]
    parts += [f"{count(changes['events'], 'event')} new or changed"] if changes["events"] else []
    return f"{source.title()}: {', '.join(parts)}." if parts else ""


def added_folders(names: list[str]) -> str:
    if not names:
        return ""
    more = f" and {len(names) - _FOLDERS_NAMED:,} more" if names[_FOLDERS_NAMED:] else ""
    listed = f"{'folders' if names[1:] else 'folder'} {', '.join(names[:_FOLDERS_NAMED])}{more}"
    return f"Now also reading the {listed}. The setting outlook_skip_folders leaves one out."


def unread_events(number: int) -> list[Problem]:
    return [Problem(f"{count(number, 'event')} in Outlook's calendar could not be read.")] if number else []


def restarted(reads: list[Queued]) -> str:
    return f"Started afresh on {_named(reads)}." if reads else ""


def halted(source: str, why: str) -> Problem:
    name = source.title()
    if why in FORGERIES:
        return Problem(
            f"A {name} page from the collector was refused, because {FORGERIES[why]}. Nothing of it was kept. "
            "Run `steward verify`, then `steward sandbox build`.",
            Untrusted.exit_code,
        )
    if why == "refused":
        return Problem(f"The collector says that it may not read {name}. Run `steward verify`.", Untrusted.exit_code)
    return Problem(
        f"{name} cannot be reached, or answers only with errors. The sync keeps its place; run again later.",
        StewardError.exit_code,
    )


def unfinished(source: str, waiting: list[Queued], hold_seconds: float, pages_taken: int) -> list[Problem]:
    """The run fails while a source is not in sync. One unreadable mail fails it only if nothing else was read."""
    name = source.title()
    unread = any(each.tries and Step.load(each.step).finds_messages for each in waiting)
    code = StewardError.exit_code if unread or not (pages_taken or hold_seconds) else 0
    problems = []
    if untried := sum(not each.tries and not Step.load(each.step).in_background for each in waiting):
        pause = f" It asked Steward to wait {_duration(hold_seconds)}." if hold_seconds else ""
        behind = f"{name} is not up to date, with {count(untried, 'read')} to go.{pause} The next run goes on."
        problems.append(Problem(behind, StewardError.exit_code))
    if failing := [each for each in waiting if 0 < each.tries < MAX_TRIES]:
        problems.append(Problem(f"{name}: could not read {_named(failing)}. The next run tries again.", code))
    if set_aside := [each for each in waiting if each.tries >= MAX_TRIES]:
        problems.append(
            Problem(
                f"{name}: {count(len(set_aside), 'read')} set aside after {MAX_TRIES} tries: {_named(set_aside)}. "
                "Steward tries again once a day, or now with `steward run --retry`.",
                code,
            )
        )
    return problems


def _named(reads: list[Queued]) -> str:
    more = f"; and {len(reads) - _NAMED:,} more" if reads[_NAMED:] else ""
    return "; ".join(f"{each.what} ({each.reason})" for each in reads[:_NAMED]) + more


def _duration(seconds: float) -> str:
    return count(math.ceil(seconds / 60), "minute") if seconds > 30 else count(math.ceil(seconds), "second")
