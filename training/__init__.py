"""Remakes and measures the built-in judge's scorer. See docs/contributing.md."""
