"""The home, its database and migrations, the audit trail, and API keys."""
