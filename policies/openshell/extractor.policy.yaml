# Written by `steward sandbox openshell` from the egress policy. Steward does not read it back.
version: 1
filesystem_policy:
  include_workdir: false
  read_only:
  - /usr
  - /lib
  - /etc
  - /app
  - /proc
  - /dev/urandom
  read_write:
  - /tmp
  - /dev/null
landlock:
  compatibility: hard_requirement
process:
  run_as_user: '1500'
  run_as_group: '1500'
network_policies:
  steward:
    endpoints:
    - host: host.openshell.internal
      port: 8701
      protocol: rest
      enforcement: enforce
      credential_binding:
        provider: steward-extractor-proposals
      rules:
      - allow:
          method: POST
          path: /v1/proposals/*
    binaries:
    - path: /usr/local/bin/python3.12
