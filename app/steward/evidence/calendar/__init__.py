"""Events: reading iCalendar, keeping each version of an event, and working out which meetings stand."""
