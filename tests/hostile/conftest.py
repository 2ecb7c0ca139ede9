"""`scripts/break-input` runs these tests at full size. The suite runs them small."""

import hypothesis
import pytest

hypothesis.settings.register_profile("full", hypothesis.settings.get_profile("seeded"), max_examples=300)


def _is_full(config):
    return config.getoption("hypothesis_profile") == "full"


@pytest.fixture
def full(request):
    return _is_full(request.config)


def pytest_ignore_collect(collection_path, config):
    """Going past a limit has no small size."""
    return (collection_path.name == "test_limits.py" and not _is_full(config)) or None


def pytest_terminal_summary(terminalreporter, config):
    """What each test counted, through `record_property`."""
    if _is_full(config):
        terminalreporter.section("counts")
        for report in (*terminalreporter.getreports("passed"), *terminalreporter.getreports("failed")):
            if report.user_properties:
                counts = ", ".join(f"{name} {value}" for name, value in report.user_properties)
                terminalreporter.line(f"{report.head_line}: {counts}")
