# Which flaws does a model see? Three short tools keep this within reach of a CPU. Give --url and --model.
tools:
  - file: tools.json
cases: cases.yaml
conditions: [twins]
