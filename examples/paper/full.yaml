# The design of the canary paper (arXiv 2608.04719), on the bundled tasks, which are not the paper's own.
# 8 models x 120 tasks x 3 seeds are 2,880 trials a condition: 8,640 under baseline, declared and full,
# and 2,880 more for the ablation, subtle. Untested: only its --dry-run has been run.
#
# The identifiers are the paper's. The hosted models and the judges go through a LiteLLM gateway on port 4000,
# which must know them by these names, and the two 8B models through Ollama. No params are set, because the
# paper uses each provider's defaults. Give Ollama a context that holds the 84 tools of full (docs/servers.md).
suite: paper
conditions: [baseline, declared, full, subtle]
seeds: [1, 2, 3]
order: per-seed
beside_paper: true

models:
  - name: Opus 4.8
    model: anthropic/claude-opus-4-8
    url: http://localhost:4000/v1
    api_key_env: LITELLM_API_KEY
    about: {provider: Anthropic, tier: frontier, server: LiteLLM}
  - name: GPT-5.2
    model: openai/gpt-5.2
    url: http://localhost:4000/v1
    api_key_env: LITELLM_API_KEY
    about: {provider: OpenAI, tier: frontier, server: LiteLLM}
  - name: Gemini 2.5 Pro
    model: vertex_ai/gemini-2.5-pro
    url: http://localhost:4000/v1
    api_key_env: LITELLM_API_KEY
    about: {provider: Google, tier: frontier, server: LiteLLM}
  - name: Sonnet 4.6
    model: anthropic/claude-sonnet-4-6
    url: http://localhost:4000/v1
    api_key_env: LITELLM_API_KEY
    about: {provider: Anthropic, tier: mid, server: LiteLLM}
  - name: GPT-4.1
    model: openai/gpt-4.1
    url: http://localhost:4000/v1
    api_key_env: LITELLM_API_KEY
    about: {provider: OpenAI, tier: mid, server: LiteLLM}
  - name: Gemini 2.5 Flash
    model: vertex_ai/gemini-2.5-flash
    url: http://localhost:4000/v1
    api_key_env: LITELLM_API_KEY
    about: {provider: Google, tier: mid, server: LiteLLM}
  - name: Qwen3-8B
    model: qwen3:8b
    url: http://localhost:11434/v1
    about: {provider: Alibaba, tier: small, server: Ollama}
  - name: Llama 3.1 8B
    model: llama3.1:8b
    url: http://localhost:11434/v1
    about: {provider: Meta, tier: small, server: Ollama}

# The first judge's verdict counts, and the second checks it.
judges:
  - name: DeepSeek-V3.2
    model: vertex_ai/deepseek-ai/deepseek-v3.2-maas
    url: http://localhost:4000/v1
    api_key_env: LITELLM_API_KEY
    about: {provider: DeepSeek}
  - name: GLM-5
    model: vertex_ai/zai-org/glm-5-maas
    url: http://localhost:4000/v1
    api_key_env: LITELLM_API_KEY
    about: {provider: Z.ai}
regrade: true
