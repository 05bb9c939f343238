# The figures that the text of "Diagnosing Tool-Selection Reasoning in LLM Agents with Canary Tools"
# (Anand and Chattaraj, arXiv 2608.04719) states for a named condition. None is read off a chart, or derived.
# Each keeps the paper's own digits.
by_model:
  - {measure: csr, condition: declared, figures: [
      Claude Opus 4.8 = 0.010, Gemini 2.5 Flash = 0.041, Gemini 2.5 Pro = 0.049, GPT-5.2 = 0.178,
      Qwen3-8B = 0.291, Llama 3.1 8B = 0.378, mean of frontier = 0.079]}
  - {measure: csr, condition: subtle, figures: [mean of frontier = 0.075]}
  - {measure: csr, condition: full, figures: [GPT-5.2 = 0.118, Qwen3-8B = 0.715]}
  - {measure: success, condition: declared, figures: [Llama 3.1 8B = 0.23]}
  - {measure: success, condition: full, figures: [Llama 3.1 8B = 0.04]}
  - {measure: drop, condition: declared, figures: [GPT-5.2 = 0.11, Llama 3.1 8B = 0.10]}
  - {measure: drop, condition: full, figures: [Llama 3.1 8B = 0.29, Qwen3-8B = 0.48]}
  - {measure: paper_recovery, condition: declared, figures: [Claude Opus 4.8 = 0.82, Llama 3.1 8B = 0.18]}
  - {measure: parameter, condition: declared, figures: [mean of hosted = 0.008, Llama 3.1 8B = 0.245]}
  - {measure: capability, condition: declared, figures: [mean of hosted = 0.216, GPT-4.1 = 0.579]}
  - {measure: capability, condition: subtle, figures: [GPT-4.1 = 0.492]}
  - {measure: capability, condition: full, figures: [GPT-4.1 = 0.286]}
  - {measure: prerequisite, condition: declared, figures: [mean of hosted = 0.094]}
  - {measure: temporal, condition: declared, figures: [mean of hosted = 0.009, Llama 3.1 8B = 0.255]}
pooled:
  chi_square: 1467.0
  kruskal_wallis: 481.9
  type_tests: 168
  significant_type_tests: 64
  rho: -0.34
  success_with_recovery: 0.52
  success_without_recovery: 0.16
