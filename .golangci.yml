version: "2"
run:
  build-tags: [sqlite_fts5, e2e]
  allow-parallel-runners: true
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, lll, misspell, nilerr, rowserrcheck, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    lll:
      line-length: 140
      tab-width: 4
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: words/everyday\.go # a list of stems
        linters: [misspell]
      - path: _test\.go # a case reads best on one line
        linters: [lll]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
