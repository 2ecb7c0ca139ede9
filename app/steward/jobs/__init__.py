"""Jobs: what `steward run` and the schedule do."""
