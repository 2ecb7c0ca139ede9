"""Following folders and files that a mail program keeps up to date."""
