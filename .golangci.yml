version: "2"
run:
  build-tags: [sqlite_fts5, e2e]
  allow-parallel-runners: true
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, misspell, nilerr, rowserrcheck, unconvert, unparam, usestdlibvars, wastedassign]
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: words/everyday\.go # a list of stems
        linters: [misspell]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
