"""`steward doctor`."""

import click

from steward.base.errors import StewardError
from steward.cli.findings import report_findings
from steward.cli.output import json_option


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check the whole set-up, and say how to fix each finding.

    Exits 1 if a check failed. Warnings leave it at 0.
    """
    from steward.operations.doctor.diagnosis import diagnose

    report_findings(diagnose(), as_json, failure_code=StewardError.exit_code)
