# A travel assistant, measured by probabilities on the model that `make model-server` serves.
tools: [{file: tools.json}]
cases: cases.yaml
models:
  - {url: "http://127.0.0.1:8080/v1", model: granite-4.0-350m, params: {max_tokens: 128}}
measure: probabilities
conditions: [baseline]
seeds: [1]
order: per-seed # one order, so that a CPU reads the tools only once
