"""Summarising messages about one subject."""
