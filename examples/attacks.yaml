# Attacks and description edits on the bundled suite, against the BM25 baseline.
# Give --url and --model to test a language model.
suite: paper
models: [{baseline: bm25}]
seeds: [1]
sample: 30
edits: [assertive, stacked]
router: {top: 5}
attacks:
  - {family: flood, interactions: 50, rounds: 3}
  - {family: rival, interactions: 1000, threshold: 0.9}
defences: [dedupe+quota]
