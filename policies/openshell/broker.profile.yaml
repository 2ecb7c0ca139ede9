# Written by `steward sandbox openshell` from the egress policy. Steward does not read it back.
id: steward-broker
display_name: Steward broker
category: other
credentials:
- name: token
  env_vars:
  - STEWARD_BROKER_TOKEN
  required: true
  auth_style: bearer
  header_name: authorization
