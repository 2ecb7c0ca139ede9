"""The only door between the core and an agent: batches out, proposals in."""
