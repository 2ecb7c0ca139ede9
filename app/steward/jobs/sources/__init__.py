"""Sources: Outlook and Slack as the core sees them, which is through signed pages alone."""
