version: "2"

run:
  build-tags: [interop, realmodel]

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    depguard:
      rules:
        # Each layer may import itself and those listed before it. docs/development.md has the map.
        util:
          files: ["${config-path}/internal/util/**", "!$test"]
          list-mode: lax
          deny: &upward [{pkg: toolcanary/, desc: "imports point down: move the shared code to a lower layer"}]
          allow: [toolcanary/internal/util]
        stats:
          files: ["${config-path}/internal/stats/**", "!$test"]
          list-mode: lax
          deny: *upward
          allow: [toolcanary/internal/util, toolcanary/internal/stats]
        tool:
          files: ["${config-path}/internal/tool/**", "!$test"]
          list-mode: lax
          deny: *upward
          allow: [toolcanary/internal/util, toolcanary/internal/stats, toolcanary/internal/tool]
        suite:
          files: ["${config-path}/internal/suite/**", "!$test"]
          list-mode: lax
          deny: *upward
          allow: [toolcanary/internal/util, toolcanary/internal/stats, toolcanary/internal/tool, toolcanary/internal/suite]
        rundir:
          files: ["${config-path}/internal/rundir/**", "!$test"]
          list-mode: lax
          deny: *upward
          allow: [toolcanary/internal/util, toolcanary/internal/stats, toolcanary/internal/tool, toolcanary/internal/suite,
            toolcanary/internal/rundir]
        property:
          files: ["${config-path}/internal/property/**", "!$test"]
          list-mode: lax
          deny: *upward
          allow: [toolcanary/internal/util, toolcanary/internal/stats, toolcanary/internal/tool, toolcanary/internal/suite,
            toolcanary/internal/rundir, toolcanary/internal/property]
        config:
          files: ["${config-path}/internal/config/**", "!$test"]
          list-mode: lax
          deny: *upward
          allow: [toolcanary/internal/util, toolcanary/internal/stats, toolcanary/internal/tool, toolcanary/internal/suite,
            toolcanary/internal/rundir, toolcanary/internal/property, toolcanary/internal/config]
        llm:
          files: ["${config-path}/internal/llm/**", "!$test"]
          list-mode: lax
          deny: *upward
          allow: [toolcanary/internal/util, toolcanary/internal/stats, toolcanary/internal/tool, toolcanary/internal/suite,
            toolcanary/internal/rundir, toolcanary/internal/property, toolcanary/internal/config, toolcanary/internal/llm]
        plan:
          files: ["${config-path}/internal/plan/**", "!$test"]
          list-mode: lax
          deny: *upward
          allow: [toolcanary/internal/util, toolcanary/internal/stats, toolcanary/internal/tool, toolcanary/internal/suite,
            toolcanary/internal/rundir, toolcanary/internal/property, toolcanary/internal/config, toolcanary/internal/llm, toolcanary/internal/plan]
        score:
          files: ["${config-path}/internal/score/**", "!$test"]
          list-mode: lax
          deny: *upward
          allow: [toolcanary/internal/util, toolcanary/internal/stats, toolcanary/internal/tool, toolcanary/internal/suite,
            toolcanary/internal/rundir, toolcanary/internal/property, toolcanary/internal/config, toolcanary/internal/llm, toolcanary/internal/plan, toolcanary/internal/score]
        # A stage may import all of those, and no other stage: stages meet only through files.
        generate:
          files: ["${config-path}/generate/**", "!$test"]
          list-mode: lax
          deny: &beside
            - {pkg: toolcanary/generate, desc: &apart "stages meet only through files; share code under internal/"}
            - {pkg: toolcanary/execute, desc: *apart}
            - {pkg: toolcanary/ingest, desc: *apart}
            - {pkg: toolcanary/nuxmv, desc: *apart}
            - {pkg: toolcanary/analyze, desc: *apart}
            - {pkg: toolcanary/internal/workflow, desc: "workflows call the stages, never the reverse"}
            - &cli {pkg: toolcanary/internal/cli, desc: "only the programs in cmd/ import the command line"}
          allow: [toolcanary/generate/]
        execute:
          files: ["${config-path}/execute/**", "!$test"]
          list-mode: lax
          deny: *beside
          allow: [toolcanary/execute/]
        ingest:
          files: ["${config-path}/ingest/**", "!$test"]
          list-mode: lax
          deny: *beside
          allow: [toolcanary/ingest/]
        nuxmv:
          files: ["${config-path}/nuxmv/**", "!$test"]
          list-mode: lax
          deny: *beside
          allow: [toolcanary/nuxmv/]
        analyze:
          files: ["${config-path}/analyze/**", "!$test"]
          list-mode: lax
          deny: *beside
          allow: [toolcanary/analyze/]
        workflow:
          files: ["${config-path}/internal/workflow/**", "!$test"]
          deny: [*cli]
        duckdb:
          files: ["$all", "!${config-path}/analyze/**"]
          deny:
            - {pkg: github.com/duckdb, desc: &static "only analyze links DuckDB, so that the other stages build without cgo"}
            - {pkg: github.com/marcboeker/go-duckdb, desc: *static}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
