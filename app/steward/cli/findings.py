"""Printing the findings of `steward doctor` and `steward sandbox check`."""

import sys

from steward.base.finding import Finding, failures
from steward.base.text import count
from steward.cli.output import emit, one_line, say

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
