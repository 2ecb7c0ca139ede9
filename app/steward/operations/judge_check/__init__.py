"""`steward judge check`: one short exam for the connected model and the built-in judge."""
