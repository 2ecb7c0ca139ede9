"""Dates, words and sentences, read the same way by the core and the agents. Nothing here imports pydantic."""
