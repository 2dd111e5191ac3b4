# Builds the archives that bin/carryover downloads; see CONTRIBUTING.md.
# ONLY=linux_amd64 (a build's id) builds that target alone.
version: 2
project_name: carryover

builds:
  # zig links Linux binaries statically against musl: they run on any
  # distribution, and no hook waits for a dynamic loader.
  - &target
    id: linux_amd64
    targets: [linux_amd64]
    skip: '{{ ne (envOrDefault "ONLY" "linux_amd64") "linux_amd64" }}'
    env: [CGO_ENABLED=1, CC=zig cc -target x86_64-linux-musl]
    main: ./src/cmd/carryover
    # With text/template the linker keeps every exported method, and each hook maps more pages.
    tags: [sqlite_fts5, sqlite_omit_load_extension, urfave_cli_no_template]
    flags: [-trimpath, -buildvcs=false]
    ldflags: ['-s -w -X main.version={{ .Version }} {{ if eq .Os "linux" }}-linkmode=external "-extldflags=-static -Wl,--strip-all"{{ end }}']
    mod_timestamp: '{{ .CommitTimestamp }}'
  - <<: *target
    id: linux_arm64
    targets: [linux_arm64]
    skip: '{{ ne (envOrDefault "ONLY" "linux_arm64") "linux_arm64" }}'
    env: [CGO_ENABLED=1, CC=zig cc -target aarch64-linux-musl]
  - <<: *target
    id: windows_amd64
    targets: [windows_amd64]
    skip: '{{ ne (envOrDefault "ONLY" "windows_amd64") "windows_amd64" }}'
    env: [CGO_ENABLED=1, CC=zig cc -target x86_64-windows-gnu]
  - <<: *target
    id: windows_arm64
    targets: [windows_arm64]
    skip: '{{ ne (envOrDefault "ONLY" "windows_arm64") "windows_arm64" }}'
    env: [CGO_ENABLED=1, CC=zig cc -target aarch64-windows-gnu]
  # Go links against Apple's frameworks, which only a Mac has.
  - <<: *target
    id: darwin_amd64
    targets: [darwin_amd64]
    skip: '{{ or (ne .Runtime.Goos "darwin") (ne (envOrDefault "ONLY" "darwin_amd64") "darwin_amd64") }}'
    env: [CGO_ENABLED=1, CC=clang, MACOSX_DEPLOYMENT_TARGET=12.0]
  - <<: *target
    id: darwin_arm64
    targets: [darwin_arm64]
    skip: '{{ or (ne .Runtime.Goos "darwin") (ne (envOrDefault "ONLY" "darwin_arm64") "darwin_arm64") }}'
    env: [CGO_ENABLED=1, CC=clang, MACOSX_DEPLOYMENT_TARGET=12.0]

archives:
  # Git Bash has tar but not always unzip, so Windows gets the same format.
  - formats: [tar.gz]
    name_template: 'carryover_{{ .Version }}_{{ .Os }}_{{ .Arch }}'
    files: [LICENSE, README.md, sample/session.jsonl, src/internal/web/assets/vendor/LICENSES.txt]

checksum:
  name_template: checksums.txt

snapshot:
  version_template: '{{ envOrDefault "VERSION" "0.0.0-snapshot" }}'

# The release workflow publishes, after it has run each binary on its own system.
release:
  disable: true
changelog:
  disable: true
