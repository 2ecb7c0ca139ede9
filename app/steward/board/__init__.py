"""The board: where agents coordinate on a task. Nothing on it is memory."""
