#!/usr/bin/env bash
# Serves a small real model on loopback until interrupted; see docs/local-model.md.
# Arguments go to llama-server. With --prepare it only installs and downloads.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"

first=${1:-}
port=${PORT:-8080}
slots=${SLOTS:-2}
context=${CONTEXT:-8192}
for setting in "PORT=$port" "SLOTS=$slots" "CONTEXT=$context"; do
	[[ ${setting#*=} =~ ^[1-9][0-9]*$ ]] || die "$setting is not a positive whole number"
done
((port <= 65535)) || die "PORT=$port is above 65535"
[[ -z ${GGUF:-} || -f $GGUF ]] || die "GGUF=$GGUF is not a file"

if ! server=$(command -v llama-server); then
	install_llama
	server=$llama_env/bin/llama-server
fi

if [[ -n ${GGUF:-} ]]; then
	model=$GGUF
	name=$(basename "$GGUF" .gguf)
else
	install_model
	model=$model_file
	name=$model_name
	# conda-forge's build has no instructions for half floats, so an 8-bit cache
	# generates about three times as fast after a long list of tools.
	set -- --flash-attn on --cache-type-k q8_0 --cache-type-v q8_0 "$@"
fi
[[ $first != --prepare ]] || exit 0

say "Serving $name at http://127.0.0.1:$port/v1"
# Slots that share one context fail on prompts that would each fit alone, so
# every slot gets its own.
exec "$server" --model "$model" --alias "$name" --jinja \
	--host 127.0.0.1 --port "$port" \
	--parallel "$slots" --ctx-size "$((slots * context))" --no-kv-unified \
	--cache-ram 1024 "$@"
