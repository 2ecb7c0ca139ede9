"""A stand-in for the `openshell` command, written from its documentation. It isolates nothing.

It runs the command as a child behind a proxy that does what a sandbox's supervisor does with a request: apply the
policy's REST rules, swap a placeholder for the bound provider's secret, and send the host alias to loopback.
"""

import argparse
import http.client
import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import yaml


def install(folder, monkeypatch):
    """Put the stand-in on PATH. It keeps each profile, provider and sandbox as a file in the returned folder."""
    state = folder / "gateway"
    state.mkdir(parents=True)
    command = folder / "openshell"
    command.write_text(f'#!/bin/sh\nexec "{sys.executable}" -P "{__file__}" "{state}" "$@"\n')
    command.chmod(0o755)
    (folder / "ssh").symlink_to("/bin/false")  # The real command needs one. This one never runs it.
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
    return state


def main(state, noun, verb, *arguments):
    parser = argparse.ArgumentParser()
    for option in ("-f", "--name", "--type", "--credential", "--from", "--policy", "--memory"):
        parser.add_argument(option)
    for option in ("--provider", "--env"):
        parser.add_argument(option, action="append", default=[])
    parser.add_argument("--no-auto-providers", action="store_true")
    parser.add_argument("rest", nargs="*")
    given, state = parser.parse_args(arguments), Path(state)
    match noun, verb:
        case "profile", "import":
            profile = yaml.safe_load(Path(given.f).read_text())
            (state / f"profile.{profile['id']}").write_text(json.dumps(profile))
        case "provider", "create":
            profile = json.loads((state / f"profile.{given.type}").read_text())
            assert given.credential in profile["credentials"][0]["env_vars"]
            (state / f"provider.{given.name}").write_text(json.dumps([given.credential, os.environ[given.credential]]))
        case "sandbox", "create":
            assert len(given.name) <= 19
            (state / f"sandbox.{given.name}").touch()
            (state.parent / "memory").write_text(given.memory or "unlimited")
            sys.exit(_run_sandbox(state, given))
        case "sandbox", "delete":  # It only begins the deletion, which ends after the next look.
            (state / f"sandbox.{given.rest[0]}").rename(state / f"deleting.{given.rest[0]}")
        case "sandbox", "get":
            if not (state / f"sandbox.{given.rest[0]}").exists():
                (state / f"deleting.{given.rest[0]}").unlink()
        case "provider", "delete":
            if any(state.glob(f"*.{given.rest[0].rpartition('-')[0]}")):
                sys.exit("the provider is attached to a sandbox")
            (state / f"provider.{given.rest[0]}").unlink()
        case _:
            sys.exit("unknown command")


def _run_sandbox(state, given):
    providers = {name: json.loads((state / f"provider.{name}").read_text()) for name in given.provider}
    policy = yaml.safe_load(Path(given.policy).read_text())
    proxy = ThreadingHTTPServer(("127.0.0.1", 0), _Supervisor)
    proxy.providers = providers
    proxy.endpoints = [endpoint for each in policy["network_policies"].values() for endpoint in each["endpoints"]]
    threading.Thread(target=proxy.serve_forever, daemon=True).start()
    environment = dict(each.split("=", 1) for each in given.env)
    environment |= {variable: f"placeholder-{name}" for name, (variable, _) in providers.items()}
    environment["HTTP_PROXY"] = f"http://127.0.0.1:{proxy.server_port}"
    return subprocess.run([sys.executable, *given.rest[1:]], env=environment).returncode


class _Supervisor(BaseHTTPRequestHandler):
    def _serve(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        endpoint = next((each for each in self.server.endpoints if self._allows(each, url)), None)
        provider = endpoint and endpoint["credential_binding"]["provider"]
        if not provider or self.headers["Authorization"] != f"Bearer placeholder-{provider}":
            return self.send_error(403)
        upstream = http.client.HTTPConnection("127.0.0.1", url.port)
        headers = {**self.headers, "Authorization": f"Bearer {self.server.providers[provider][1]}"}
        upstream.request(self.command, url.path, body, headers)
        response = upstream.getresponse()
        self.send_response(response.status)
        self.end_headers()
        return self.wfile.write(response.read())

    def _allows(self, endpoint, url):
        return (url.hostname, url.port) == ("host.openshell.internal", endpoint["port"]) and any(
            rule["allow"]["method"] == self.command
            and re.fullmatch(rule["allow"]["path"].replace("*", "[^/]*"), url.path)
            for rule in endpoint["rules"]
        )

    do_GET = do_POST = _serve

    def log_message(self, *arguments):
        pass


if __name__ == "__main__":
    main(*sys.argv[1:])
