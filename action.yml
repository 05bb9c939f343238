name: toolcanary
description: Test which tools a model picks, and gate each pull request against its base.

inputs:
  config:
    description: The config file.
    default: toolcanary.yaml
  verb:
    description: test, gate, or auto for gate on a pull request or with a base, and test otherwise.
    default: auto
  base:
    description: The commit, branch or tag to gate against, in place of the pull request's base.
    default: ""
  min-accuracy:
    description: Where the cases are tested with no base, let some fail while accuracy reaches this share.
    default: ""
  allow-weaker:
    description: Accept a change that makes the blocking cases or the policy easier to pass.
    default: "false"
  flags:
    description: More flags, split at white space. No shell reads them.
    default: ""

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action.sh" key'
    - id: cached
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/toolcanary-bin
        key: toolcanary-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: steps.cached.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action.sh" build'
    # Saved now, since actions/cache saves nothing in a job whose test fails.
    - if: steps.cached.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/toolcanary-bin
        key: ${{ steps.cached.outputs.cache-primary-key }}
    - shell: bash
      env:
        TOOLCANARY_ACTION_CONFIG: ${{ inputs.config }}
        TOOLCANARY_ACTION_VERB: ${{ inputs.verb }}
        TOOLCANARY_ACTION_BASE: ${{ inputs.base }}
        TOOLCANARY_ACTION_MIN_ACCURACY: ${{ inputs.min-accuracy }}
        TOOLCANARY_ACTION_ALLOW_WEAKER: ${{ inputs.allow-weaker }}
        TOOLCANARY_ACTION_FLAGS: ${{ inputs.flags }}
        TOOLCANARY_ACTION_TARGET: ${{ github.event.pull_request.base.sha }}
      run: '"$GITHUB_ACTION_PATH/scripts/action.sh" run'
