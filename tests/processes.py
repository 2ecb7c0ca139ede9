"""Looking at the processes that a test has started."""

from contextlib import suppress
from pathlib import Path


def descendants(pid):
    tasks = []
    with suppress(FileNotFoundError, ProcessLookupError):
        tasks = list(Path(f"/proc/{pid}/task").iterdir())
    children = [int(child) for task in tasks for child in _read(task / "children").split()]
    return [*children, *(each for child in children for each in descendants(child))]


def job_process_of(service):
    return next((pid for pid in descendants(service.pid) if "job_process" in _read(f"/proc/{pid}/cmdline")), None)


def extractor_of(core):
    return next((pid for pid in descendants(core) if "\0extractor\0" in _read(f"/proc/{pid}/cmdline")), None)


def is_alive(pid):
    return _read(f"/proc/{pid}/stat").rpartition(")")[2].split()[:1] not in ([], ["Z"])


def _read(path):
    with suppress(FileNotFoundError, ProcessLookupError):
        return Path(path).read_text()
    return ""
