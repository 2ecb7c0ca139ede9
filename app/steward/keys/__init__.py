"""Keys: who may use the local API and MCP, and for what."""
