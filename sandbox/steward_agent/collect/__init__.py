"""The collector: fetches what the core asks for, through the broker."""
