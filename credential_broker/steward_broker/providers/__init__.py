"""Outlook and Slack: signing in, holding each credential to its pin, reading, and signing receipts."""
