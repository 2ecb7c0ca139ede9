"""What other agents may ask of Steward, the same on this machine and from another."""
