#!/usr/bin/env bash
# Installs the harnesses that `make bench` measures toolcanary beside into the
# cache folder, at pinned versions, and prints their folder. CI never runs it.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"

peers=$cache/peers

# npm_env DIR PACKAGE@VERSION...
npm_env() {
	local dir=$1
	shift
	installed "$dir" "$*" && return
	say "Installing $* from npm into $dir"
	rm -rf "$dir"
	mkdir -p "$dir"
	# Install scripts would download browsers and model runtimes that no measure uses.
	PATH=$peers/node/bin:$PATH npm install --prefix "$dir" --ignore-scripts --no-audit --no-fund \
		--no-update-notifier --loglevel error "$@" >&2
	echo "$*" >"$dir/.pins"
}

conda_env "$peers/node" nodejs=22.22.3
npm_env "$peers/promptfoo" promptfoo@0.126.0
python_env "$peers/inspect" inspect-ai==0.3.298 openai==3.76.1
echo "$peers"
