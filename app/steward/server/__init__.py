"""What `steward serve` and `steward mcp` run: the local API, the web page, MCP and the schedule."""
