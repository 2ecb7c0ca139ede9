"""Judges that find obligations in a conversation."""
