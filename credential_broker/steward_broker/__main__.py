"""`python -m steward_broker HOME CONTROL_FD`. The core starts it, and it ends when the core does."""

import contextlib
import os
import resource
import socket
import sys
from pathlib import Path

from steward_broker.control import control_api
from steward_broker.listeners import Listeners, serve
from steward_broker.state import State


def main(home: str, control_descriptor: str) -> None:
    os.umask(0o077)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would hold every secret.
    state = State(Path(home))
    listeners = Listeners(state)
    serve(control_api(state, listeners), socket.socket(fileno=int(control_descriptor)))

    # Standard input is a socket whose other end only the core holds, so it closes however the core ends.
    lifeline = socket.socket(fileno=0)
    with contextlib.suppress(OSError):
        while descriptors := socket.recv_fds(lifeline, 1, 1)[1]:
            os.set_inheritable(descriptors[0], False)
            listeners.handed_over.put(socket.socket(fileno=descriptors[0]))
    os._exit(0)  # Requests in flight have nobody left to answer.


if __name__ == "__main__":
    main(*sys.argv[1:])
