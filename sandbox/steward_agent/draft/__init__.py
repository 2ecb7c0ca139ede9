"""Wording a reply or a chaser for the owner to send."""
