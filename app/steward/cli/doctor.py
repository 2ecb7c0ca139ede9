"""`steward doctor`, and how its findings and those of `steward sandbox check` are printed."""

import sys

import click

from steward.base.errors import StewardError
from steward.base.report import Finding, failures
from steward.base.text import count
from steward.cli.output import emit, json_option, one_line, say


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check the whole set-up, and say how to fix each finding.

    Exits 1 if a check failed. Warnings leave it at 0.
    """
    from steward.operations.doctor.diagnosis import diagnose

    report_findings(diagnose(), as_json, failure_code=StewardError.exit_code)


_LOOKS = {"ok": ("ok", None), "warning": ("warning", "yellow"), "failed": ("FAILED", "red")}


def report_findings(findings: list[Finding], as_json: bool, *, failure_code: int) -> None:
    failed = failures(findings)
    emit({"ok": not failed, "findings": findings}, as_json, lambda _: _render(findings))
    if failed:
        sys.exit(failure_code)


def _render(findings: list[Finding]) -> None:
    width = max(len(finding.name) for finding in findings)
    for finding in findings:
        word, colour = _LOOKS[finding.state]
        say(f"{word:8} {finding.name:{width}}  {one_line(finding.detail, 600)}", fg=colour)
        if finding.fix:
            say(f"{'':8} {'':{width}}  Fix: {finding.fix}")
    warnings = sum(finding.state == "warning" for finding in findings)
    say(f"\n{count(len(findings), 'check')}: {len(failures(findings))} failed, {count(warnings, 'warning')}.")
