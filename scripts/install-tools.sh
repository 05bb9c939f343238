#!/usr/bin/env bash
# Installs what CI needs into the cache folder, at pinned versions, and prints
# the folders to put on PATH:
#
#   PATH=$(scripts/install-tools.sh):$PATH
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"

conda_env "$cache/tools" golangci-lint=2.12.2
python_env "$cache/interop" duckdb-cli==1.5.6 numpy==2.4.6 pyarrow==26.0.1 scipy==1.17.1
install_llama
install_model

# Links, because a conda environment's own bin would also shadow system
# programs such as openssl.
mkdir -p "$cache/bin"
ln -sf "$cache/tools/bin/golangci-lint" "$llama_env/bin/llama-server" "$cache/bin/"
echo "$cache/bin:$cache/interop/bin"
