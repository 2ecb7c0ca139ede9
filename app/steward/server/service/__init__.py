"""The always-on service: the schedule, the broker and the local API in one process."""
