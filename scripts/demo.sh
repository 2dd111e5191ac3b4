#!/bin/sh
# Shows the whole loop on sample sessions, in a throwaway home: the user's own
# memory and settings are neither read nor changed. Usage: demo.sh BINARY
set -eu

binary=$1
sample=$(dirname "$0")/../sample
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

step() {
	printf '\n# %s\n' "$1"
	shift
	env -i HOME="$scratch" "$binary" "$@" --project bookshop
}

step "Learn from three sessions, each of which asked for a draft PR along the way" import "$sample"/earlier/*.jsonl
step "That is now a preference" list --kind preference
step "Learn from a fourth, longer session" import "$sample/session.jsonl"
step "What the next session is told when it starts" load-context
step "What a prompt about retries recalls" load-context --prompt "Can a retried refund request be paid twice?"
step "What a prompt that is only workflow recalls" load-context --prompt "commit, push and open a PR"
