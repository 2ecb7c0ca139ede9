"""Pages: composed from the rows, written as Markdown, and read back."""
