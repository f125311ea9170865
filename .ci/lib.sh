# shellcheck shell=bash
# Shared by the scripts beside it. They keep to bash 3.2, which macOS ships.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/rulediff

say() { printf '%s\n' "$*" >&2; }
die() { say "$(basename "$0"): $*"; exit 1; }
have() { command -v "$1" >/dev/null 2>&1; }

sha256() {
	if have sha256sum; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}

# lock keeps two scripts from filling the cache at once. The lock is a link to
# its holder's process id, so that it needs no cleaning up after a kill.
lock() {
	local holder told=
	mkdir -p "$cache"
	[ -w "$cache" ] || die "cannot write to $cache; set XDG_CACHE_HOME to another folder"
	until ln -s $$ "$cache/lock" 2>/dev/null; do
		holder=$(readlink "$cache/lock") || holder=
		if [ -z "$holder" ] || ! kill -0 "$holder" 2>/dev/null; then
			rm -f "$cache/lock"
		elif [ -z "$told" ]; then
			say "Waiting for process $holder, which holds $cache/lock"
			told=yes
		fi
		sleep 1
	done
}

unlock() {
	if [ "$(readlink "$cache/lock")" = $$ ]; then rm -f "$cache/lock"; fi
}

# once DIR COMMAND... runs a command that fills DIR, unless it has succeeded
# before. Environments cannot be moved into place, so a marker is written last.
once() {
	local dir=$1
	shift
	[ ! -e "$dir/.complete" ] || return 0
	rm -rf "$dir"
	"$@" >&2 && touch "$dir/.complete"
}

# from_conda DIR SPEC installs a conda-forge package into DIR.
from_conda() {
	local tool
	# A shell that was set up for conda or mamba has them as functions, and names the programs here.
	for tool in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}"; do
		if have "$tool"; then
			say "Installing $2 from conda-forge into $1"
			"$tool" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "$2"
			return
		fi
	done
	return 1
}

# python_with FILE... leaves in $venv a Python environment with the packages
# that the requirements files pin, installing it into the cache first.
python_with() {
	venv=$cache/python-$(cat "$@" | sha256 | cut -c 1-12)
	[ -x "$venv/bin/python" ] || rm -f "$venv/.complete" # the Python behind it was removed
	once "$venv" install_python "$@" || die "could not install the Python packages, which need Python 3.11 or later with its venv module"
}

install_python() {
	say "Installing $* into $venv"
	python3 -m venv "$venv" && "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-compile "${@/#/--requirement=}"
}

# within SECONDS COMMAND... repeats a command until it succeeds or the time is up.
within() {
	local deadline=$((SECONDS + $1))
	shift
	until "$@"; do
		[ "$SECONDS" -lt "$deadline" ] || return 1
		sleep "${pause:-0.5}"
	done
}
