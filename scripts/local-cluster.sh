#!/usr/bin/env bash
# Starts Temporal, an object store, a control worker and two workers on
# loopback, runs one sweep, and stops them all. `make cluster` runs it under
# with-model.sh, which names the workers' server in TOOLCANARY_TEST_URL.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"

bin=${BIN:-$scripts/../bin}
url=${TOOLCANARY_TEST_URL:?run this as: make cluster}
need python3 "install Python 3.11 or later"
need curl "install version 7.75 or later"
if ! command -v temporal >/dev/null || ! command -v weed >/dev/null; then
	install_cluster
	PATH=$PATH:$cluster_env/bin
fi

work=$(mktemp -d)
started=()
stop() {
	local status=$?
	# KILL: all that they hold is thrown away.
	kill -KILL "${started[@]}" 2>/dev/null || true
	wait 2>/dev/null
	((status == 0)) || tail -n 8 "$work"/*.log >&2
	rm -rf "$work"
}
trap stop EXIT

# start NAME COMMAND... gives each program a cache of its own, as on a machine of its own.
start() {
	TOOLCANARY_CACHE=$work/$1 "${@:2}" >"$work/$1.log" 2>&1 &
	started+=($!)
}

# await WHAT COMMAND...
await() {
	local deadline=$((SECONDS + 120))
	until "${@:2}" >/dev/null 2>&1; do
		((SECONDS < deadline)) || die "$1 was not ready after 120 seconds"
		sleep 0.3
	done
}

read -ra ports < <(python3 -c '
import socket
held = [socket.create_server(("127.0.0.1", 0)) for _ in range(9)]
print(*(s.getsockname()[1] for s in held))')

# Settings for a real cluster must not reach this one.
unset "${!AWS_@}" "${!TEMPORAL_@}" TOOLCANARY_QUEUE
export TEMPORAL_ADDRESS=127.0.0.1:${ports[8]} TEMPORAL_VERSION_CHECK_DISABLED=1 TOOLCANARY_CACHE=$work/shell
export AWS_ENDPOINT_URL=http://127.0.0.1:${ports[0]} AWS_ACCESS_KEY_ID=local AWS_SECRET_ACCESS_KEY=local-$RANDOM$RANDOM$RANDOM
export AWS_CONFIG_FILE=/dev/null AWS_SHARED_CREDENTIALS_FILE=/dev/null AWS_EC2_METADATA_DISABLED=true

say "Starting Temporal at $TEMPORAL_ADDRESS and SeaweedFS at $AWS_ENDPOINT_URL"
start temporal temporal server start-dev --headless --ip 127.0.0.1 --port "${ports[8]}" \
	--dynamic-config-value frontend.enableServerVersionCheck=false
mkdir "$work/data"
start store weed server -s3 -dir="$work/data" -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.peers=none -master.telemetry=false \
	-master.volumeSizeLimitMB=64 -volume.max=64 -volume.minFreeSpace=100MiB -s3.localSocket="$work/s3" -filer.localSocket="$work/filer" \
	-s3.port="${ports[0]}" -s3.port.grpc="${ports[1]}" -s3.port.iceberg=0 -master.port="${ports[2]}" -master.port.grpc="${ports[3]}" \
	-volume.port="${ports[4]}" -volume.port.grpc="${ports[5]}" -filer.port="${ports[6]}" -filer.port.grpc="${ports[7]}"
await SeaweedFS curl --fail --noproxy '*' --max-time 10 --request PUT --aws-sigv4 aws:amz:us-east-1:s3 \
	--user "$AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY" "$AWS_ENDPOINT_URL/toolcanary"
await Temporal "$bin/toolcanary" schedule list

start control "$bin/toolcanary" worker --control
for worker in worker-1 worker-2; do
	start "$worker" "$bin/toolcanary-worker" --models small --url "$url" --no-doctor
done
"$bin/toolcanary" schedule create local --config "$scripts/../examples/deploy/local/toolcanary.yaml" \
	--runs s3://toolcanary/nights --chunk 2 --deadline 15m
run=$("$bin/toolcanary" schedule trigger local --wait)
(cd "$work" && grep 'worker: chunk' control.log worker-?.log >&2)
"$bin/toolcanary" query --run "$run" "select model, condition, n_trials, csr from csr"
