"""Attached files. The core keeps their bytes only until the extractor has read them, and never parses them."""
