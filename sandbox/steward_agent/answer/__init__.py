"""Answering a question from the evidence in its batch."""
