"""Every error that Steward explains to its user. Each says what happened and what to do next."""


class StewardError(Exception):
    """Something failed."""

    exit_code = 1
    code = "failure"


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
