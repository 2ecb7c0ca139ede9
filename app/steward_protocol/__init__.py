"""Everything that crosses a boundary between core, agent and broker."""
