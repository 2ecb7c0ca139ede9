"""The extractor: the text of attached files, whose bytes may be hostile."""
