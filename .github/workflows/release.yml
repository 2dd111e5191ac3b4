name: Release

on:
  workflow_dispatch:
    inputs:
      version:
        description: The new version, such as 1.2.3
        required: true

permissions:
  contents: read

concurrency: release

env:
  VERSION: ${{ inputs.version }}

defaults:
  run:
    shell: bash

jobs:
  # On a Mac, because only there can all six targets be linked.
  build:
    runs-on: macos-15
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      # Only zig goes on PATH: the clang that comes with it must not replace the system's.
      - name: Install zig
        run: |
          micromamba create --quiet --yes --prefix "$RUNNER_TEMP/zig" --channel conda-forge zig=0.15.2
          mkdir "$RUNNER_TEMP/bin"
          ln -s "$RUNNER_TEMP/zig/bin/zig" "$RUNNER_TEMP/bin/zig"
          echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"
      - name: Tag, for GoReleaser only
        run: git tag "v$VERSION"
      - uses: goreleaser/goreleaser-action@v7
        with:
          version: v2.11.2
          args: release --clean
      - uses: actions/upload-artifact@v7
        with:
          name: dist
          if-no-files-found: error
          path: |
            dist/*.tar.gz
            dist/checksums.txt

  try:
    needs: build
    strategy:
      matrix:
        include:
          - {target: linux_amd64, runner: ubuntu-24.04}
          - {target: linux_arm64, runner: ubuntu-24.04-arm}
          - {target: darwin_amd64, runner: macos-15-intel}
          - {target: darwin_arm64, runner: macos-15}
          - {target: windows_amd64, runner: windows-2022}
          - {target: windows_arm64, runner: windows-11-arm}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 10
    env:
      TARGET: ${{ matrix.target }}
      CARRYOVER_HOME: ${{ github.workspace }}/home
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: dist
      - run: |
          tar -xzf "carryover_${VERSION}_$TARGET.tar.gz"
          ./carryover --version | grep -F "$VERSION"
          ./carryover remember "Prices are kept in cents"
          ./carryover search price | grep "kept in cents"

  publish:
    needs: try
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: dist
          path: dist
      - name: Pin the plugin to these archives
        run: |
          scripts/stamp-release.sh "$VERSION" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/v$VERSION" dist/checksums.txt
          git config user.name "$GITHUB_ACTOR"
          git config user.email "$GITHUB_ACTOR_ID+$GITHUB_ACTOR@users.noreply.github.com"
          git commit --all --message "Release $VERSION"
          git tag "v$VERSION"
      # The branch is the marketplace, so it moves only once the archives are there.
      - name: Publish
        run: |
          git push origin "v$VERSION"
          gh release create "v$VERSION" --verify-tag --generate-notes dist/*.tar.gz dist/checksums.txt
          git push origin "HEAD:$GITHUB_REF"
