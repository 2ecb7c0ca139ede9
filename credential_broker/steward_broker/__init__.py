"""The broker: holds the credentials and is the only way out of the sandbox."""
