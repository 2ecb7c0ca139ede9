"""The model endpoint: connecting it, and asking it on the judge's behalf."""
