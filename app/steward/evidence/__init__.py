"""Evidence: the local copy of messages, and how they get in."""
