"""Read one file, in a process of its own, so that a crash, a hang or a bomb costs no other."""

import os
import resource
import select
import signal
import time
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from steward_agent.extract.reading import read
from steward_protocol.extract import ExtractBatch, ExtractProposal, Fault, File
from steward_protocol.file_limits import MAX_CPU_SECONDS, MAX_MEMORY_BYTES, MAX_SECONDS, lower_limit
from steward_protocol.proposals import MAX_ENVELOPE_BYTES

# The kernel sends SIGKILL when the container as a whole is out of memory.
_BY_SIGNAL: dict[int, Fault] = {signal.SIGXCPU: "too_slow", signal.SIGKILL: "too_large"}


def propose(batch: ExtractBatch) -> ExtractProposal:
    reading_end, writing_end = os.pipe()
    child = os.fork()  # A new interpreter would take longer to load the parsers than most files take to read.
    if not child:
        _answer_and_exit(batch.file, writing_end)
    os.close(writing_end)
    try:
        untrusted_answer = _read_to_end(reading_end)
    finally:
        os.close(reading_end)
        with suppress(ProcessLookupError):
            os.kill(child, signal.SIGKILL)
        _, status = os.waitpid(child, 0)
    if untrusted_answer is None:
        return ExtractProposal(fault="too_slow")
    try:
        return ExtractProposal.model_validate_json(untrusted_answer)
    except ValueError:
        return ExtractProposal(fault=_BY_SIGNAL.get(-os.waitstatus_to_exitcode(status), "damaged"))


def _answer_and_exit(file: File, pipe: int) -> NoReturn:
    try:
        # It keeps no socket, and cannot print what a parser quotes from the file.
        os.closerange(0, pipe)
        os.closerange(pipe + 1, resource.getrlimit(resource.RLIMIT_NOFILE)[0])
        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        lower_limit(resource.RLIMIT_AS, in_use + MAX_MEMORY_BYTES)
        lower_limit(resource.RLIMIT_CPU, MAX_CPU_SECONDS, grace=1)
        lower_limit(resource.RLIMIT_FSIZE, 0)
        lower_limit(resource.RLIMIT_CORE, 0)
        with open(pipe, "wb", closefd=False) as answer:
            answer.write(read(file).model_dump_json().encode())
    finally:
        os._exit(0)


def _read_to_end(pipe: int) -> bytes | None:
    """None if the time ran out."""
    answer, deadline = bytearray(), time.monotonic() + MAX_SECONDS
    while select.select([pipe], [], [], max(deadline - time.monotonic(), 0))[0]:
        chunk = os.read(pipe, 2**16)
        answer += chunk
        if not chunk or len(answer) > MAX_ENVELOPE_BYTES:
            return bytes(answer)
    return None
