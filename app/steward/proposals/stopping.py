"""Ending a home's running work from another thread."""

import threading
from weakref import WeakKeyDictionary

from steward.home import Home

_SIGNALS: WeakKeyDictionary[Home, threading.Event] = WeakKeyDictionary()


def stop_signal(home: Home) -> threading.Event:
    return _SIGNALS.setdefault(home, threading.Event())
