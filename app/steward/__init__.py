"""Steward: a read-only chief of staff for Outlook and Slack."""

__version__ = "0.1.0"
