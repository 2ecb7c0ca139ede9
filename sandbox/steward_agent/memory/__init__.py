"""The two judges of what is worth remembering."""
