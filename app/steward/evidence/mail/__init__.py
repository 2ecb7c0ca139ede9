"""Mail: from bytes or parsed fields to a message."""
