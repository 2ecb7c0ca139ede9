"""`scripts/break-input` runs these tests at full size. The suite runs them small."""

import hypothesis
import pytest

hypothesis.settings.register_profile("full", hypothesis.settings.get_profile("seeded"), max_examples=300)


@pytest.fixture
def full(request):
    return request.config.getoption("hypothesis_profile") == "full"


def pytest_terminal_summary(terminalreporter, config):
    """What each test counted, through `record_property`."""
    if config.getoption("hypothesis_profile") == "full":
        terminalreporter.section("counts")
        for report in (*terminalreporter.getreports("passed"), *terminalreporter.getreports("failed")):
            if report.user_properties:
                counts = ", ".join(f"{name} {value}" for name, value in report.user_properties)
                terminalreporter.line(f"{report.head_line}: {counts}")
