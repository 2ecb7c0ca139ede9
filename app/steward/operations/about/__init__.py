"""Catching the owner up on a person, a project, a thread or an item."""
