#!/bin/sh
# Pins the plugin in the current folder to a release: writes the version, the
# download address and the archives' checksums into bin/release.txt, and the
# version into the manifests.
set -eu

fail() {
	echo "stamp-release: $1" >&2
	exit 1
}

[ $# -eq 3 ] || fail "usage: scripts/stamp-release.sh VERSION URL CHECKSUMS_FILE"
version=$1 url=$2 checksums=$3

echo "$version" | grep -Eqx '[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]*[0-9A-Za-z])?' ||
	fail "\"$version\" is not a version such as 1.2.3"
archives=$(grep -F "  carryover_${version}_" "$checksums") ||
	fail "$checksums lists no archive of version $version"

printf 'version %s\nurl %s\n%s\n' "$version" "$url" "$archives" >bin/release.txt
for manifest in .claude-plugin/plugin.json .claude-plugin/marketplace.json .codex-plugin/plugin.json extensions/gemini/gemini-extension.json; do
	stamped=$(sed "s/\"version\": \"[^\"]*\"/\"version\": \"$version\"/" "$manifest")
	printf '%s\n' "$stamped" >"$manifest"
done
