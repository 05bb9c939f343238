# For .github/workflows/: gates each pull request against its base.
name: Tool choice

# Narrow this with `paths`, to your server's source, the cases and the config.
on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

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
        with:
          fetch-depth: 2
      # HEAD is a merge of the pull request into its target. Its first parent differs from it by the
      # pull request alone, whereas the event's base.sha may lack what others have merged since.
      - name: Check out what the pull request changes from
        run: git worktree add --detach .base HEAD^1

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

      # Build your MCP server before this step. The gate tests the tools that it has now against
      # the base's snapshot, so the snapshot must be current to serve as the next change's base.
      # Leave the step out if the config names no server.
      - name: Check that the snapshot is current
        run: toolcanary snapshot --check

      - name: Gate
        env:
          MODEL_KEY: ${{ secrets.MODEL_KEY }} # the config says api_key_env: MODEL_KEY
          # A reviewer adds this label to accept edits that make the blocking cases or the policy easier to pass.
          ALLOW_WEAKER: ${{ contains(github.event.pull_request.labels.*.name, 'allow-weaker-gate') }}
        run: >
          toolcanary gate --base-config .base/toolcanary.yaml --allow-weaker="$ALLOW_WEAKER" --limit-requests 5000
          --markdown "$GITHUB_STEP_SUMMARY" --junit runs/gate.xml --json runs/gate.json

      - name: Keep the trials
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: tool-choice
          path: runs
