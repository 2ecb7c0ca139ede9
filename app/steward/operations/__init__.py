"""What the CLI, the API, the web page and MCP call. Each operation exists once, here."""
