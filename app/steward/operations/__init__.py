"""Operations shared by the CLI, API, web page and MCP. One that is a single call to a lower layer stays there."""
