# Written by `steward sandbox openshell` from the egress policy. Steward does not read it back.
id: steward-proposals
display_name: Steward proposals
category: other
credentials:
- name: token
  env_vars:
  - STEWARD_PROPOSALS_TOKEN
  required: true
  auth_style: bearer
  header_name: authorization
