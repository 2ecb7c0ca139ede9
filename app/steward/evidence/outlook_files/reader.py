"""The core's side of the converter. A crash or an endless loop there costs one file."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from importlib.util import find_spec

from steward.evidence.bounds import MAX_ITEM_SECONDS, MAX_MAIL_BYTES, Unavailable, Unreadable
from steward.evidence.findings import Calendar, Failure, Finding, Skipped, amended
from steward.evidence.mail.files import read_raw
from steward.evidence.mail.folders import place_of_folder
from steward.evidence.message import Rendering
from steward.evidence.outlook_files.frames import Frame, receive, send
from steward.evidence.owner.identity import Owner
from steward.evidence.parts import CALENDAR, Part
from steward.evidence.tree import File, join

PST, MSG = b"!BDN", b"\xd0\xcf\x11\xe0"
_COMMAND = (sys.executable, "-P", "-m", "steward.evidence.outlook_files.converter")


class OutlookFiles:
    """One process serves every file until `close`, as starting it takes longer than reading a .msg."""

    def __init__(self, owner: Owner) -> None:
        self._owner = owner
        self._process: subprocess.Popen[bytes] | None = None

    def read_pst(self, file: File) -> Iterator[Finding]:
        with file.open() as stream:
            if not file.path or stream.read(len(PST)) != PST:
                raise Unreadable("It is an Outlook .pst or .ost file inside an archive. Unpack it, and import that.")
        if not find_spec("pypff"):
            raise Unavailable(
                "It is an Outlook .pst or .ost file, which takes the optional extra `pst` (libpff, under the LGPL). "
                "Install Steward with it, as in `pipx install --force '.[pst]'`, and try again."
            )
        return self._read(file, Frame("pst", os.fsencode(file.path)))

    def read_msg(self, file: File, blocks: Iterator[bytes]) -> Iterator[Finding]:
        return self._read(file, Frame("msg", join(blocks, MAX_MAIL_BYTES)))

    def close(self) -> None:
        if self._process:
            with suppress(BrokenPipeError), self._process as process:
                process.kill()
            self._process = None

    def _read(self, file: File, request: Frame) -> Iterator[Finding]:
        self._process = process = self._process or subprocess.Popen(
            _COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError):
            send(process.stdin, request)
        while frame := receive(process.stdout):
            if frame.kind == "end":
                return
            yield self._finding(file, frame, "pst" if request.kind == "pst" else "msg")
        self.close()
        slow = process.returncode == -signal.SIGPROF
        cause = f"One item in it took over {MAX_ITEM_SECONDS} seconds to read" if slow else "Its reader crashed"
        raise Unreadable(f"{cause}, so it is probably damaged. What came before is kept. Export it from Outlook again.")

    def _finding(self, file: File, frame: Frame, rendering: Rendering) -> Finding:
        where = file.where + frame.where
        if frame.kind == "failure":
            return Failure(where, frame.content.decode(errors="replace"))
        if frame.kind == "calendar":
            return Calendar(where, Part("", CALENDAR, len(frame.content), partial(bytes, frame.content), "utf-8"))
        if frame.kind != "mail":
            return Skipped()
        try:
            place = place_of_folder(frame.folders if rendering == "pst" else file.parts[:-1])
            return amended(read_raw(frame.content, file, place, file.modified, self._owner), rendering=rendering)
        except Unreadable as error:
            return Failure(where, str(error))
