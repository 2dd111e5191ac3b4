#!/bin/sh
# Shows the whole loop on a sample session, in a throwaway home: the user's own
# memory and settings are neither read nor changed. Usage: demo.sh BINARY
set -eu

binary=$1
sample=$(dirname "$0")/../sample/session.jsonl
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

step() {
	printf '\n# %s\n' "$1"
	shift
	env -i HOME="$scratch" "$binary" "$@" --project bookshop
}

step "Learn from a session" import "$sample"
step "What the next session is told when it starts" load-context
step "What a prompt about retries recalls" load-context --prompt "Can a retried refund request be paid twice?"
