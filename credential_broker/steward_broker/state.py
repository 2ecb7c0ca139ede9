"""What every part of the broker works with."""

from pathlib import Path

from steward_broker.refusal import Refusal
from steward_broker.store import Store
from steward_broker.vault import Vault
from steward_protocol.policy_file import BadPolicy, PolicyFile, load_policy


class State:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.store = Store(home / "broker")
        self.vault = Vault(self.store)

    def policy_file(self) -> PolicyFile:
        """Read afresh each time, so that an edit is noticed by the very next request."""
        try:
            return load_policy(self.home)
        except BadPolicy as error:
            raise Refusal("bad_policy", str(error)) from None
