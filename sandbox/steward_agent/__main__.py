"""`python -m steward_agent AGENT PLACES`: answer up to PLACES leases at once."""

import sys

from steward_protocol import start_up

start_up.tune()

from steward_agent import known_needs  # noqa: E402
from steward_agent.loop import work  # noqa: E402

known_needs.load()
work(sys.argv[1], int(sys.argv[2]))
