"""What to read next from Slack, and what each answer means."""
