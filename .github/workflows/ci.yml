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
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/cache@v4
        with:
          path: ~/.cache/carryover-tools
          key: tools-${{ hashFiles('.ci/tools') }}
      - run: bash .ci/run

  # The launcher under each system's own shell, through to a build from source.
  launcher:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-14, windows-2022]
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
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: bin/carryover remember "Prices are kept in cents"
      - run: bin/carryover search price | grep "kept in cents"
