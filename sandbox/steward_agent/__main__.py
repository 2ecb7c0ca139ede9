import sys

from steward_agent.loop import work

work(sys.argv[1])
