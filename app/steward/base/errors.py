"""Every error that Steward explains to its user. Each says what happened and what to do next."""


class StewardError(Exception):
    """Something failed. Its text is the cause and then the next step.

    Where `step` names a command and the web page can do the same, `web_step` is what the page says instead.
    """

    exit_code = 1
    code = "failure"

    def __init__(self, cause: str, *, step: str = "", web_step: str | None = None) -> None:
        super().__init__(f"{cause} {step}" if step else cause)
        self.cause, self.step = cause, step
        self.web_step = step if web_step is None else web_step


class BadInput(StewardError):
    """The command, setting or file is wrong."""

    exit_code = 2
    code = "bad_input"


class NotFound(BadInput):
    """No such item, message or page."""

    code = "not_found"


class Refused(StewardError):
    """The change needs something else to happen first."""

    exit_code = 3
    code = "refused"


class Untrusted(StewardError):
    """A credential, policy or integrity check failed."""

    exit_code = 4
    code = "untrusted"
