"""The brief: what `today` shows."""
