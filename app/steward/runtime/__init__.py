"""Starting an agent: in a container, under OpenShell, or as a plain child process."""
