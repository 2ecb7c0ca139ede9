"""`steward sandbox check`: a probe runs as an agent would, and what it could reach is judged."""
