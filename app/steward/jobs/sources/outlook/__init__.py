"""What to read next from Outlook, and what each answer means."""
