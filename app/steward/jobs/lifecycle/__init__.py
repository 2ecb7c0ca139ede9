"""The end of data's life, and moving it: retention, forgetting, export, restore and reset."""
