"""The end of a span of time, as people type it."""

from steward.base.clock import end_of as end_of
