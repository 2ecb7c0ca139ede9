"""The core's side of the broker: starting it, approval, and what went out. No stored secret is ever here."""
