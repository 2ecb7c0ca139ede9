"""Where an agent runs: a Podman container, an OpenShell sandbox, or a plain child process."""
