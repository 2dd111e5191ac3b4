# shellcheck shell=sh disable=SC2154
# The launcher's slow path, sourced by bin/carryover when there is no binary to
# run. It gets one, and never returns. Beside the binary, $cache holds:
#   lock     the process that is downloading or building
#   failed   why the last attempt failed; its age is the back-off
#   log      the output of the last attempt in the background
#   told-*   what the user has been told already

backoff_minutes=15
longest_attempt_minutes=30
work=$cache/work.$$

have() { command -v "$1" >/dev/null 2>&1; }
younger_than() { [ -n "$(find "$2" -mmin "-$1" 2>/dev/null)" ]; }
create_once() { (set -C && echo "$$" >"$1") 2>/dev/null; }
backing_off() { younger_than "$backoff_minutes" "$cache/failed"; }

die() {
	printf 'carryover: %s\n' "$1" >&2
	exit 1
}

# find_asset sets platform, and url and checksum if there is a download for it.
find_asset() {
	case $system in unix) os=$(uname -s | tr '[:upper:]' '[:lower:]') ;; *) os=$system ;; esac
	arch=$(uname -m)
	case $arch in x86_64) arch=amd64 ;; aarch64) arch=arm64 ;; esac
	# Git Bash runs emulated on Arm, where uname -m says x86_64.
	if [ "$system" = windows ]; then
		case "$(uname -s) ${MSYSTEM-} ${PROCESSOR_IDENTIFIER-}" in *ARM64* | *" ARMv"*) arch=arm64 ;; esac
	fi
	platform=${os}_$arch
	asset=carryover_${version}_$platform.tar.gz
	checksum=$(tr -d '\r' <"$here/release.txt" | awk -v name="$asset" '$2 == name { print $1 }')
	url=${CARRYOVER_RELEASE_URL:-$(tr -d '\r' <"$here/release.txt" | awk '$1 == "url" { print $2 }')}
	if [ -n "$url" ] && [ -n "$checksum" ]; then url=${url%/}/$asset; else url=''; fi
}

# possible sets problem, and fails, when no attempt could succeed.
possible() {
	if [ -n "${CARRYOVER_BIN-}" ]; then
		problem="CARRYOVER_BIN is $CARRYOVER_BIN, which is not a carryover binary. Correct or unset it."
	elif [ -z "$version" ]; then
		problem="$here/release.txt is missing or names no version. Install the plugin again."
	elif ! (umask 077 && mkdir -p "$cache" && [ -w "$cache" ]) 2>/dev/null; then
		problem="cannot write to $data. Make it writable, or set CARRYOVER_HOME to a folder that is."
	elif find_asset && [ -z "$url" ] && ! have go; then
		problem="version $version has no download for $platform. Install Go and a C compiler so that it can be built, or set CARRYOVER_BIN to a carryover binary."
	else
		return 0
	fi
	return 1
}

download() {
	echo "carryover: downloading version $version for $platform" >&2
	if have curl; then
		if [ -t 2 ]; then progress=--progress-bar; else progress=--silent; fi
		curl --fail --location --show-error "$progress" --connect-timeout 20 --max-time 600 --output "$work/asset" "$url"
	elif have wget; then
		wget -T 20 -t 2 -O "$work/asset" "$url"
	else
		problem="the download needs curl or wget"
		return 1
	fi || {
		problem="the download of $asset failed"
		return 1
	}
	actual=$(if have sha256sum; then sha256sum; else shasum -a 256; fi <"$work/asset")
	problem="the downloaded $asset has the wrong SHA-256 and was thrown away"
	[ "${actual%% *}" = "$checksum" ] || return
	problem="$asset could not be unpacked"
	(cd "$work" && tar -xzof asset "carryover$exe")
}

build() {
	echo "carryover: building version $version from source, which can take a few minutes" >&2
	problem="${problem:+$problem, and }the build from source failed (it needs a C compiler and the Go version in go.mod)"
	# What the user's own project set for go must not shape this build.
	(cd -P "$here/.." && GOOS='' GOARCH='' GOFLAGS='' GOWORK=off CGO_ENABLED=1 \
		go build -buildvcs=false -tags sqlite_fts5 -ldflags "-s -w -X main.version=$version" -o "$work/carryover$exe" ./src/cmd/carryover)
}

# adopt moves the new binary into place in one step, once it is seen to start.
adopt() {
	problem="the new binary does not start from $data"
	"$work/carryover$exe" --version >/dev/null && mv -f "$work/carryover$exe" "$binary"
}

# prune keeps one other version, for sessions that began before the update.
prune() {
	previous=''
	for other in "$data"/bin/carryover-[0-9]*-"$system"; do
		if [ "$other" = "$cache" ]; then
			continue
		elif [ -z "$previous" ]; then
			previous=$other
		elif [ "$other/carryover$exe" -nt "$previous/carryover$exe" ]; then
			rm -rf "$previous"
			previous=$other
		else
			rm -rf "$other"
		fi
	done
}

# busy clears the lock of a process that was killed. An empty lock is one that
# is being written.
busy() {
	holder=$(cat "$cache/lock" 2>/dev/null) || return
	if younger_than "$longest_attempt_minutes" "$cache/lock" && { [ -z "$holder" ] || kill -0 "$holder" 2>/dev/null; }; then
		return 0
	fi
	[ "$(cat "$cache/lock" 2>/dev/null)" != "$holder" ] || rm -f "$cache/lock"
	return 1
}

download_or_build() {
	problem=''
	rm -rf "$cache"/work.*
	mkdir "$work" || return
	if { [ -n "$url" ] && download && adopt; } || { have go && build && adopt; }; then
		rm -f "$cache/failed"
		prune
	else
		printf '%s\n' "$problem" >"$cache/failed"
	fi
} </dev/null >&2

# attempt [unattended] gets the binary, unless another process is at work.
attempt() (
	! busy && create_once "$cache/lock" || exit
	trap 'rm -rf "$work" "$cache/lock"' EXIT
	trap 'exit 1' HUP INT TERM
	[ -x "$binary" ] && exit
	if [ "${1-}" = unattended ]; then
		backing_off && exit
		exec 2>"$cache/log"
	fi
	download_or_build
)

# detach starts an attempt that outlives the client and holds none of its pipes.
detach() {
	if have setsid; then
		setsid sh "$self" --first-run &
	else
		set -m # a process group of its own
		nohup sh "$self" --first-run &
		set +m
	fi
} </dev/null >/dev/null 2>&1

wait_for_other() { while [ ! -x "$binary" ] && busy; do sleep 0.2; done; }

failure() {
	printf '%s. Run "%s" status in a terminal to try again, or set CARRYOVER_BIN to a carryover binary.' "$(cat "$cache/failed")" "$self"
}

# tell shows a message once, at an event where the user will see it. Where that
# cannot be noted, it is shown at each session's start.
tell() {
	case $event in session-start | user-prompt-submit) ;; *) return ;; esac
	if [ -d "$cache" ] && [ -w "$cache" ]; then
		create_once "$cache/told-$1" || return
	elif [ "$event" != session-start ]; then
		return
	fi
	printf '{"systemMessage":"carryover: %s"}\n' "$(printf '%s' "$2" | tr '\001-\037' ' ' | sed 's/[\\"]/\\&/g')"
}

for_hook() {
	event=${1-}
	# The client reports a hook that leaves its payload unread.
	[ -t 0 ] || cat >/dev/null
	if ! possible; then
		tell impossible "$problem"
		return
	fi
	if [ -f "$cache/failed" ]; then
		tell failed "$(failure)"
	else
		tell started "setting up version $version in the background. Memory starts when that is done, and catches up on this session."
	fi
	backing_off || busy || detach
}

# The client kills a server that is slow to answer, so the work is detached and
# only the waiting is done here. Standard input and output are the protocol's.
for_mcp() {
	backing_off && die "$(failure)"
	detach
	wait "$!"
	wait_for_other
}

for_terminal() {
	busy && echo "carryover: waiting for the download or build that is under way" >&2
	wait_for_other
	attempt
	wait_for_other
}

if [ "${1-}" = hook ]; then
	(for_hook "${2-}")
	exit 0
fi
possible || die "$problem"
case ${1-} in
--first-run)
	attempt unattended
	exit
	;;
mcp) for_mcp ;;
*) for_terminal ;;
esac
[ -x "$binary" ] && exec "$binary" "$@"
[ -f "$cache/failed" ] && die "$(failure)"
die "setup was interrupted. Run the command again."
