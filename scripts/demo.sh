#!/bin/sh
# Shows the whole loop on sample sessions, in a throwaway home: the user's own
# memory and settings are neither read nor changed. Usage: demo.sh BINARY
set -eu

binary=$1
sample=$(dirname "$0")/../sample
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

carryover() {
	env -i HOME="$scratch" "$binary" "$@" --project bookshop
}

step() {
	printf '\n# %s\n' "$1"
}

# tells TEXT ARGS... prints what a session is told, and fails unless TEXT is in it.
tells() {
	wanted=$1
	shift
	told=$(carryover load-context "$@")
	printf '%s\n' "$told"
	case $told in *"$wanted"*) return ;; esac
	echo "demo: the session was not told: $wanted" >&2
	exit 1
}

step "Read four sessions"
carryover import "$sample"/earlier/*.jsonl "$sample/session.jsonl"

step "With no model, only what code can prove is known"
carryover list --kind constraint,command,fix

step "A model is asked to keep the playbook. This is what the user said in its request (learn --next)"
carryover learn --next | grep -E '^(USER|CHOICE):'

step "No model is called here: its answer was recorded, in sample/answer.json (learn --apply)"
carryover learn --apply "$sample/answer.json"

step "The playbook"
carryover playbook

step "What the next session is told when it starts"
tells "open the pull request as a draft"

prompt="A customer sent back one book of three. Do we refund the shipping?"
step "What this prompt calls up: $prompt"
tells "only when the whole order is returned" --prompt "$prompt"
