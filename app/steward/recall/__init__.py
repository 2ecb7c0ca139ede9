"""Recall: one index over messages and claims, and the search that ranks them."""
