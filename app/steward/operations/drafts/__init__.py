"""Drafts of replies and chasers. Steward never sends one."""
