"""Entra, Graph and Slack together, and a home that reaches them as any other would: by profile, policy and approval."""

import re
import subprocess
import sys
from dataclasses import replace

from steward.boundary import policy
from steward.jobs.sources import connecting, job
from steward.store import audit
from steward.store.home import Home
from steward_protocol.pins import OutlookSignIn, SlackSecret
from steward_protocol.shipped import shipped
from tests.standins.entra import CLIENT, TENANT, Entra
from tests.standins.graph import Graph
from tests.standins.slack import CLIENT as SLACK_CLIENT
from tests.standins.slack import CLIENT_SECRET, Slack


class Services:
    def __init__(self, home, folder, *, unsandboxed=True, policy="egress.toml"):
        self.home = home
        self.entra, self.slack = Entra(), Slack()
        self.graph = Graph(self.entra)
        self.profiles = {"outlook": folder / "outlook.toml", "slack": folder / "slack.toml"}
        self.profiles["outlook"].write_text(self._pointed_here("providers/outlook-global.toml"))
        self.profiles["slack"].write_text(self._pointed_here("providers/slack.toml"))
        egress = re.sub(r' *"https://.*microsoft.*\.(us|cn)",\n', "", self._pointed_here(policy))
        egress = egress.replace("allow_unsandboxed = false", f"allow_unsandboxed = {str(unsandboxed).lower()}")
        (home.path / "egress.toml").write_text(egress)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for server in (self.entra, self.graph, self.slack):
            server.close()
        assert not self.entra.writes + self.graph.writes + self.slack.writes

    def _pointed_here(self, name):
        text = (shipped("policies") / name).read_text()
        hosts = {"login.microsoftonline.com": self.entra, "graph.microsoft.com": self.graph, "slack.com": self.slack}
        for host, server in hosts.items():
            text = text.replace(f"https://{host}", server.url)
        return text

    def connect_outlook(self, suffix=""):
        request = OutlookSignIn(
            profile=f"{self.profiles['outlook']}{suffix}", client=CLIENT, tenant=TENANT, device_code=True
        )
        connecting.connect_outlook(self.home, request, lambda invitation: None)
        self.approve()

    def connect_slack(self, *channels):
        secret = SlackSecret(token=self.slack.token)
        if self.slack.refresh_token:
            rotation = {"client": SLACK_CLIENT, "client_secret": CLIENT_SECRET}
            secret = SlackSecret(token=self.slack.token, refresh_token=self.slack.refresh_token, **rotation)
        connecting.connect_slack(self.home, secret, str(self.profiles["slack"]))
        if channels:
            connecting.choose_channels(self.home, channels, connecting.slack_channels(self.home))
        self.approve()

    def approve(self):
        policy.approve(self.home, policy.review(self.home))

    def collect(self, *, code=0, later=None, **settings):
        """Run the job, perhaps some time after the tests' fixed clock, and check its exit code."""
        if later:
            settings["now"] = (self.home.now() + later).isoformat()
        home = Home(self.home.path, replace(self.home.settings, **settings))
        try:
            report = job.run(home)
        finally:
            home.close()
        assert report.exit_code == code, report
        return report

    def run_in_a_new_process(self, *arguments):
        return subprocess.Popen([sys.executable, "-m", "steward", *arguments])

    def texts(self):
        return sorted(text for (text,) in self.home.db.execute("SELECT text FROM messages WHERE state = 'present'"))

    def audited(self, action):
        return [event.details for event in reversed(audit.events(self.home, action=action))]
