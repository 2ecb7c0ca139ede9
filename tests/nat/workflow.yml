memory:
  steward:
    _type: steward

llms:
  model:
    _type: scripted
    url: ${MODEL_URL}

functions:
  chat:
    _type: chat_completion
    llm_name: model

workflow:
  _type: auto_memory_agent
  description: An assistant that remembers
  llm_name: model
  inner_agent_name: chat
  memory_name: steward
  search_params: {top_k: 3, mode: basic}
  add_params: {ignore_roles: [assistant], projects: [travel]}
