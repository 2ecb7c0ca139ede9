"""Notes: what the owner and their agents ask Steward to remember, each behind its owner's wall."""
