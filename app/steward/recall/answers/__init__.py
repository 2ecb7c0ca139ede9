"""Questions: gathering evidence, having a judge answer from it, and checking what it cites."""
