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
        generate:
          files: ["${config-path}/generate/**", "!$test"]
          deny:
            - {pkg: toolcanary/execute, desc: &apart "stages meet only through files; share code under internal/"}
            - {pkg: toolcanary/ingest, desc: *apart}
            - {pkg: toolcanary/nuxmv, desc: *apart}
            - {pkg: toolcanary/analyze, desc: *apart}
        execute:
          files: ["${config-path}/execute/**", "!$test"]
          deny:
            - {pkg: toolcanary/generate, desc: *apart}
            - {pkg: toolcanary/ingest, desc: *apart}
            - {pkg: toolcanary/nuxmv, desc: *apart}
            - {pkg: toolcanary/analyze, desc: *apart}
        ingest:
          files: ["${config-path}/ingest/**", "!$test"]
          deny:
            - {pkg: toolcanary/generate, desc: *apart}
            - {pkg: toolcanary/execute, desc: *apart}
            - {pkg: toolcanary/nuxmv, desc: *apart}
            - {pkg: toolcanary/analyze, desc: *apart}
        nuxmv:
          files: ["${config-path}/nuxmv/**", "!$test"]
          deny:
            - {pkg: toolcanary/generate, desc: *apart}
            - {pkg: toolcanary/execute, desc: *apart}
            - {pkg: toolcanary/ingest, desc: *apart}
            - {pkg: toolcanary/analyze, desc: *apart}
        analyze:
          files: ["${config-path}/analyze/**", "!$test"]
          deny:
            - {pkg: toolcanary/generate, desc: *apart}
            - {pkg: toolcanary/execute, desc: *apart}
            - {pkg: toolcanary/ingest, desc: *apart}
            - {pkg: toolcanary/nuxmv, desc: *apart}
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
