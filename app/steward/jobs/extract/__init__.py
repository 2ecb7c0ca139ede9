"""Having the extractor turn attached files into text."""
