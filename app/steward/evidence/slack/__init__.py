"""Slack: from its JSON, by export or by API, to a message."""
