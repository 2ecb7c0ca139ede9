"""The child process. It converts each file that it is given, within limits on memory and time."""

import os
import resource
import signal
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from steward.evidence.bounds import MAX_CONVERTER_BYTES, MAX_ITEM_SECONDS, MIB, Unreadable
from steward.evidence.mail.folders import place_of_folder
from steward.evidence.outlook_files import to_mime
from steward.evidence.outlook_files.frames import Frame, receive, send
from steward.evidence.outlook_files.msg import read_msg
from steward_protocol.file_limits import lower_limit
from steward_protocol.outlook import to_icalendar
from steward_protocol.outlook.items import Item, Unconvertible

_NOT_MAIL = ("ipm.contact", "ipm.distlist", "ipm.task", "ipm.stickynote", "ipm.activity", "ipm.post.rss")
_LEFT_OUT = b"It is an unsent draft, a contact, a task or a note. Steward reads only mail that was sent, and meetings."
_ATTACHED_MAIL = b"It is imported, but not the mail attached to it. Save that from Outlook as a .msg, and import it."
_OUTLOOKS_OWN = ("ipm.microsoft.", "ipm.configuration", "ipm.abchperson", "ipm.document")


def main() -> None:
    lower_limit(resource.RLIMIT_AS, MAX_CONVERTER_BYTES)
    lower_limit(resource.RLIMIT_CORE, 0)
    while request := receive(sys.stdin.buffer):
        _restart_timer()
        for frame in _convert(request):
            send(sys.stdout.buffer, frame)
            _restart_timer()
        send(sys.stdout.buffer, Frame("end"))


def _restart_timer(times: float = 1) -> None:
    """It counts processor time, and its signal ends the process even inside a C library."""
    signal.setitimer(signal.ITIMER_PROF, times * MAX_ITEM_SECONDS)


def _convert(request: Frame) -> Iterator[Frame]:
    if request.kind == "msg":
        for frame in _frames("", (), partial(read_msg, request.content)):
            # Someone saved this one item on purpose, so they are told why it is left out.
            yield Frame("failure", _LEFT_OUT) if frame.kind == "skipped" else frame
        return
    from steward.evidence.outlook_files.pst import Pst  # Its library is an optional extra.

    try:
        with Path(os.fsdecode(request.content)).open("rb") as stream:
            _restart_timer(1 + os.fstat(stream.fileno()).st_size / 2**30)  # Opening it reads its whole index.
            for where, folders, read in Pst(stream).items():
                yield from _frames(where, folders, read)
    except Exception as error:
        yield _failure("", error)


def _frames(where: str, folders: tuple[str, ...], read: Callable[[], Item]) -> list[Frame]:
    if place_of_folder(folders) == "skipped":
        return [Frame("skipped")]
    try:
        item = read()
        if item.message_class.startswith("ipm.appointment"):
            return [Frame("calendar", to_icalendar.icalendar(item), where)]
        if item.message_class.startswith((*_NOT_MAIL, *_OUTLOOKS_OWN)) or to_mime.is_draft(item):
            return [Frame("skipped")]
        unread = [Frame("failure", _ATTACHED_MAIL, where)] if to_mime.lacks_an_attached_mail(item) else []
        return [Frame("mail", to_mime.mime(item), where, folders), *unread]
    except Exception as error:  # On damaged input these libraries raise anything, bare `Exception` included.
        return [_failure(where, error)]


def _failure(where: str, error: Exception) -> Frame:
    reason = "It is damaged or cut short. Export it from Outlook again, or repair a .pst with Outlook's SCANPST."
    if isinstance(error, Unreadable | Unconvertible):
        reason = str(error)
    elif isinstance(error, MemoryError):
        reason = f"Reading it takes more than the limit of {MAX_CONVERTER_BYTES // MIB} MiB of memory."
    return Frame("failure", reason.encode(), where)


if __name__ == "__main__":
    main()
