# An agent as a model. agent.py is a script, not a language model: put your own program in its place.
tools:
  - file: ../helpdesk/tools.json
cases: ../helpdesk/cases.yaml
seeds: [1]
models:
  - name: word-matching-script
    command: [python3, agent.py]
    timeout_seconds: 60
