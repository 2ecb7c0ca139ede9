"""Steward: a read-only chief of staff for Outlook and Slack."""

from steward.base import moved

__version__ = "0.2.1"

moved.install()
