#!/usr/bin/env bash
# Each task of the array serves the model on one GPU, with a worker beside it. Export
# the TEMPORAL_ and AWS_ variables, then submit it shortly before the sweep is due:
#   sbatch --begin=01:45 worker.sbatch qwen Qwen/Qwen3-8B
# Only validated, with shellcheck. It has not been run under Slurm.
#SBATCH --job-name=toolcanary
#SBATCH --array=1-8
#SBATCH --gpus=1
#SBATCH --cpus-per-task=8
#SBATCH --time=04:00:00
#SBATCH --signal=B:TERM@60
#SBATCH --requeue
set -euo pipefail

name=${1:?the name of the model in the config}
weights=${2:?the model that vLLM serves}
port=$((20000 + SLURM_JOB_ID % 10000)) # tasks may share a node
export TOOLCANARY_CACHE=${TMPDIR:-/tmp}/toolcanary-$SLURM_JOB_ID

vllm serve "$weights" --host 127.0.0.1 --port "$port" --enable-auto-tool-choice --tool-call-parser hermes &
server=$!
trap 'kill "$server" 2>/dev/null; rm -rf "$TOOLCANARY_CACHE"' EXIT
until curl --fail --silent --output /dev/null "http://127.0.0.1:$port/health"; do
	kill -0 "$server"
	sleep 5
done

toolcanary-worker --models "$name" --url "http://127.0.0.1:$port/v1" &
worker=$!
# When time is nearly up, or vLLM has died, the worker saves its trials and hands its chunk back.
trap : TERM
wait -n || true
kill -TERM "$worker" 2>/dev/null || true
wait "$worker"
