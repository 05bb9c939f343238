prompts: [file://promptfoo.cjs:prompt]
providers:
  - id: openai:chat:stub
    config:
      tools: file://promptfoo.cjs:tools
      # Without this header promptfoo copies and scrubs each body for a log that is off.
      headers: {x-promptfoo-silent: "true"}
tests: file://cases.json
sharing: false
