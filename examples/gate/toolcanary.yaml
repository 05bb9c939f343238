# A gate that runs offline. BM25 is a built-in baseline that matches words, not a
# language model: put your own model here, or give --url and --model.
tools: [{file: tools.yaml}]
cases: cases.yaml
models: [{baseline: bm25}]
system: You are the support assistant of a web shop.
gate:
  observational_tags: [shorthand]
