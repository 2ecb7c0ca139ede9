"""The one way in which the broker says no."""


class Refusal(Exception):
    """`reason` is an enum for the log and the audit trail. `message` gives the cause and remedy, never a secret.

    The status tells the core how to exit: 403 is 4, 409 is 3, 400 is 2, and any other is 1.
    """

    def __init__(self, reason: str, message: str = "", status: int = 403, *, retry_after: int | None = None) -> None:
        super().__init__(message or reason)
        self.reason = reason
        self.status = status
        self.retry_after = retry_after
