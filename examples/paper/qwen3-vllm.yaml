# Qwen3-8B on vLLM, on the bundled tasks. Untested: the flags follow vLLM's pages on tool calling and
# on reasoning outputs, and only this file's --dry-run has been run. Start the server with:
#
#   vllm serve Qwen/Qwen3-8B --enable-auto-tool-choice --tool-call-parser hermes --reasoning-parser qwen3
#
# The first two flags turn the model's text into tool calls, and the third keeps its thinking out of its answer.
suite: paper
conditions: [baseline, control, declared, subtle, full]
seeds: [1, 2, 3]
order: per-seed
beside_paper: true

models:
  - name: Qwen3-8B
    model: Qwen/Qwen3-8B
    url: http://localhost:8000/v1
    concurrency: 32
    params:
      temperature: 0.6
      top_p: 0.95
      top_k: 20
      chat_template_kwargs: {enable_thinking: true}   # if you change this, change about.thinking too
    about: {provider: Alibaba, tier: small, server: vLLM, quantisation: none, thinking: "on"}
