"""The command line: it parses arguments, calls an operation and prints the result.

`steward --help` loads every module here, so a command imports what is slow to load inside its own function.
"""
