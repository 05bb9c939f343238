#!/usr/bin/env bash
# Runs a command with the real model served on a free loopback port, named by
# TOOLCANARY_TEST_URL and TOOLCANARY_TEST_MODEL, and then stops the server.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"

(($# > 0)) || die "usage: with-model.sh COMMAND [ARGUMENT...]"
need python3 "install Python 3.11 or later"
need curl "install it"

# The tests are written for the default model and context.
unset GGUF CONTEXT
# Installing first keeps a slow download out of the wait below.
"$scripts/model-server.sh" --prepare

port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
log=$(mktemp)
PORT=$port "$scripts/model-server.sh" >"$log" 2>&1 &
server=$!

stop() {
	local status=$?
	# KILL: the server has nothing to save, and TERM would wait on its requests.
	kill -KILL "$server" 2>/dev/null || true
	wait "$server" 2>/dev/null || true
	if ((status != 0)); then
		say "The end of the server's log:"
		tail -n 20 "$log" >&2
	fi
	rm -f "$log"
}
trap stop EXIT

deadline=$((SECONDS + 120))
until curl --fail --silent --noproxy '*' --max-time 5 --output /dev/null "http://127.0.0.1:$port/health"; do
	kill -0 "$server" 2>/dev/null || die "llama-server stopped before it was ready"
	((SECONDS < deadline)) || die "llama-server was not ready after 120 seconds"
	sleep 0.2
done

TOOLCANARY_TEST_URL=http://127.0.0.1:$port/v1 TOOLCANARY_TEST_MODEL=$model_name "$@"
