"""Preferences: rules that code compiles from repeated corrections, in a file that the owner can edit."""
