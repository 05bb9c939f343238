# The bundled suite on the two built-in baselines. It needs no server and no network.
suite: paper
models:
  - {name: bm25, baseline: bm25}
  - {name: random, baseline: random}
conditions: [baseline, control, declared, subtle, full]
seeds: [1, 2, 3]
