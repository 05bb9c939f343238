# For .github/workflows/: gates each pull request against its base, and tests each push to main.
name: Tool choice

# Narrow this with `paths`, to your server's source, the cases and the config.
on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: tool-choice-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5

      # Build your MCP server before this step. OWNER/toolcanary is where you keep toolcanary's source.
      - uses: OWNER/toolcanary@main
        env:
          MODEL_KEY: ${{ secrets.MODEL_KEY }} # the config says api_key_env: MODEL_KEY
        with:
          # A reviewer adds this label to accept edits that make the blocking cases or the policy easier to pass.
          allow-weaker: ${{ contains(github.event.pull_request.labels.*.name, 'allow-weaker-gate') }}
          flags: --limit-requests 5000

      # The gate tests the tools that the server has now against the base's snapshot, so the snapshot
      # must be current to serve as the next change's base. Leave the step out if the config names no server.
      - name: Check that the snapshot is current
        run: toolcanary snapshot --check

      - name: Keep the trials
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: tool-choice
          path: runs
