"""`python -m steward_agent AGENT PLACES`: answer up to PLACES leases at once."""

import sys

from steward_agent.loop import work

work(sys.argv[1], int(sys.argv[2]))
