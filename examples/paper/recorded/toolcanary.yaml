# The config of the recorded run in run/: the full design of the canary paper, on a very small model, with the two baselines beside it.
suite: paper
models:
  - name: smollm2-135m
    url: http://127.0.0.1:8080/v1
    tools_as: prompt
    concurrency: 1
    params: {max_tokens: 256}
    about:
      provider: Hugging Face
      tier: small
      server: >-
        llama.cpp f5e6915c2 with CUDA, on an H100 (an H200 for 27 trials):
        --jinja --n-gpu-layers 99 --flash-attn on --parallel 4 --ctx-size 32768 --no-kv-unified --threads 2
      quantisation: Q8_0
      thinking: none
      weights: SmolLM2-135M-Instruct as GGUF, sha256 6c0b47076ef63c7f19e2295f29705c750a392ff4f8092cdec4537f98fc54c5a6
  - {name: bm25, baseline: bm25}
  - {name: random, baseline: random}
conditions: [baseline, control, declared, subtle, full]
seeds: [1, 2, 3]
order: per-seed
