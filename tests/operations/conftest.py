from tests.callers import url

__all__ = ["url"]
