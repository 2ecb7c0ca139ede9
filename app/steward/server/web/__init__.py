"""The web page: a server-rendered face over the same functions as the CLI."""
