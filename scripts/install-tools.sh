#!/usr/bin/env bash
# Installs what CI needs into the cache folder, at pinned versions, and prints
# the folders to put on PATH:
#
#   PATH=$(scripts/install-tools.sh):$PATH
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"

conda_env "$cache/tools" golangci-lint=2.12.2
conda_env "$cache/actionlint" actionlint=1.7.12 shellcheck=0.11.0
conda_env "$cache/spot" spot=2.16
python_env "$cache/interop" duckdb-cli==1.5.6 numpy==2.4.6 pyarrow==26.0.1 scikit-learn==1.9.1 scipy==1.17.1 statsmodels==0.15.0
python_env "$cache/mcp-git" mcp-server-git==2026.10.19
python_env "$cache/litellm" 'litellm[proxy]==1.108.22'
python_env "$cache/sdks" anthropic==2.25.0 openai==3.76.1
python_env "$cache/traces" inspect-ai==0.3.298 openai==3.76.1 openinference-instrumentation-openai==0.1.81 \
	opentelemetry-{api,sdk,exporter-otlp-proto-common}==1.46.1 opentelemetry-instrumentation-openai-v2==2.4b0 opentelemetry-util-genai==0.4b0
npm_env "$cache/mcp-filesystem" @modelcontextprotocol/server-filesystem@2026.8.31
npm_env "$cache/mcp-everything" @modelcontextprotocol/server-everything@2026.8.31
python_env "$cache/mcp-python" mcp==2.4.1
npm_env "$cache/mcp-typescript" @modelcontextprotocol/sdk@1.32.3
install_chromium
install_cluster
install_llama
install_model

# Links, because a conda environment's own bin would also shadow system
# programs such as openssl.
mkdir -p "$cache/bin"
ln -sf "$cluster_env"/bin/{temporal,weed} "$cache"/actionlint/bin/{actionlint,shellcheck} "$cache/bin/"
ln -sf "$cache/tools/bin/golangci-lint" "$llama_env/bin/llama-server" "$cache"/spot/bin/{autfilt,ltl2tgba,ltlfilt} \
	"$cache/mcp-git/bin/mcp-server-git" "$cache/mcp-filesystem/node_modules/.bin/mcp-server-filesystem" \
	"$cache/litellm/bin/litellm" "$cache/mcp-everything/node_modules/.bin/mcp-server-everything" "$cache/bin/"
# A script, because Python started through a link does not find its environment.
printf '#!/usr/bin/env bash\nexec %q "$@"\n' "$cache/traces/bin/python3" >"$cache/bin/python-traces"
chmod +x "$cache/bin/python-traces"
# Interpreters that can import the official SDKs and MCP clients.
printf '#!/usr/bin/env bash\nexec %q "$@"\n' "$cache/sdks/bin/python3" >"$cache/bin/python-with-sdks"
printf '#!/usr/bin/env bash\nexec %q "$@"\n' "$cache/mcp-python/bin/python3" >"$cache/bin/python-with-mcp"
printf '#!/usr/bin/env bash\nNODE_PATH=%q exec node "$@"\n' "$cache/mcp-typescript/node_modules" >"$cache/bin/node-with-mcp"
chmod +x "$cache"/bin/{python,node}-with-mcp "$cache/bin/python-with-sdks"
echo "$cache/bin:$cache/interop/bin"
