"""The local API: the same functions as the commands, for the owner's other programs."""
