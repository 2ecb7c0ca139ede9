"""The only channel between the core and an agent: the core leases batches, and the agent returns proposals."""
