"""Retention, forgetting, export, restore and reset."""
