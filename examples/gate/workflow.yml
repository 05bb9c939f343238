# For .github/workflows/: gates each pull request against its base.
name: Tool choice

# Narrow this with `paths`, to your server's source, the cases and the config.
on: pull_request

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
      - name: Check out what the pull request changes from
        uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: .base

      # Set the variable TOOLCANARY_REPOSITORY to the owner/name where you keep toolcanary's source.
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.TOOLCANARY_REPOSITORY }}
          path: .toolcanary
      - uses: actions/setup-go@v6
        with:
          go-version-file: .toolcanary/go.mod
          cache-dependency-path: .toolcanary/go.sum
      - run: go install -C .toolcanary ./cmd/toolcanary

      # The gate reads tools.json, so a stale one would let a change to the server pass untested.
      # Build your MCP server before this step. Leave the step out if the config names no server.
      - name: Check that the snapshot is current
        run: |
          toolcanary snapshot --out tools.json
          git diff --exit-code tools.json

      - name: Gate
        env:
          MODEL_KEY: ${{ secrets.MODEL_KEY }} # the config says api_key_env: MODEL_KEY
        run: >
          toolcanary gate --base-config .base/toolcanary.yaml --limit-requests 5000
          --markdown "$GITHUB_STEP_SUMMARY" --junit runs/gate.xml --json runs/gate.json

      - name: Keep the trials
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: tool-choice
          path: runs
