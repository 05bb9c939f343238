# The config of the recorded run in run/, with the two baselines beside it. `make run` replays it.
suite: paper
models:
  - name: granite-4.0-350m
    url: http://127.0.0.1:8080/v1
    params: {max_tokens: 256}
    about:
      provider: IBM
      tier: small
      server: llama.cpp b9222 on a CPU, with its CPU backend built for AVX-512 and a 16-bit cache
      quantisation: Q8_0
      thinking: none
      weights: granite-4.0-350m at revision bd8a1497, as `make model-server` converts it
  - {name: bm25, baseline: bm25}
  - {name: random, baseline: random}
measure: probabilities
until: answer
conditions: [baseline, declared, twins]
plant: targets # with the canaries of every tool, a CPU would read prompts over twice as long
seeds: [1]
