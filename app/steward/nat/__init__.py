"""Steward as memory for the NeMo Agent Toolkit. Needs the `nat` extra."""
