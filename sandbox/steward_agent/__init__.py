"""The agent: runs in the sandbox as judge or collector, and can only propose."""
