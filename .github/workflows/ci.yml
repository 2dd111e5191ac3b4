name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # a test builds the last release from the history
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - uses: actions/cache@v6
        with:
          path: ~/.cache/carryover-tools
          key: tools-${{ hashFiles('.ci/tools') }}
      - run: bash .ci/run

  # The launcher under each system's own shell, through to a build from source.
  launcher:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, windows-2022]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    env:
      CARRYOVER_HOME: ${{ github.workspace }}/build/home
      # Test this commit, not the last release.
      CARRYOVER_RELEASE_URL: file:///no-release
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - run: bin/carryover remember "Prices are kept in cents"
      - run: bin/carryover search price | grep "kept in cents"
      - name: Start as the MCP server is started, with no sh on PATH
        if: runner.os == 'Windows'
        shell: cmd
        run: |
          set "PATH=%SystemRoot%\System32"
          call bin\carryover.cmd search price | findstr /c:"kept in cents"
