"""The command line: it parses arguments, calls an operation and prints the result."""
