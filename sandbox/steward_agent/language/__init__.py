"""English sentences, words and dates, for every built-in agent."""
