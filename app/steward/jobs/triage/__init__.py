"""Triage: conversations go to a judge, and what it proposes is checked and written to the ledger."""
