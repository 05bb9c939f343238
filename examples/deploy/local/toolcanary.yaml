# The sweep of `make cluster`: six short trials of a small model, and a baseline.
# Run: this is the config that the target uses.
tools:
  - file: tools.json
cases: cases.yaml
models:
  - name: small
    url: http://127.0.0.1:8080/v1 # each worker's --url takes its place
    model: granite-4.0-350m
    concurrency: 1
    params: {temperature: 0, max_tokens: 48}
  - {name: bm25, baseline: bm25}
conditions: [baseline, declared]
seeds: [1]
until: first_decision
