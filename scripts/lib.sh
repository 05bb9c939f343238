# shellcheck shell=bash
# Shared by the scripts beside it: the cache folder and pinned installs into it.
# Progress goes to stderr, because callers capture stdout.

scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
cache=${TOOLCANARY_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/toolcanary}
[[ $cache == /* ]] || cache=$PWD/$cache

say() { printf '%s\n' "$*" >&2; }

die() {
	say "error: $*"
	exit 1
}

# need PROGRAM FIX
need() { command -v "$1" >/dev/null || die "$1 is not on PATH; $2"; }

# No kind of environment can be renamed into place, so a stamp written
# last tells a finished install from an interrupted or outdated one.
installed() { [[ -f $1/.pins && $(<"$1/.pins") == "$2" ]]; }

# conda_env DIR PACKAGE=VERSION...
conda_env() {
	local dir=$1 conda
	shift
	installed "$dir" "$*" && return
	conda=$(command -v micromamba || command -v mamba || command -v conda) ||
		die "installing $* needs micromamba, mamba or conda on PATH"
	say "Installing $* from conda-forge into $dir"
	rm -rf "$dir"
	mkdir -p "$(dirname "$dir")"
	"$conda" create --yes --prefix "$dir" --override-channels --channel conda-forge "$@" >&2
	echo "$*" >"$dir/.pins"
}

# python_env DIR PACKAGE==VERSION...
python_env() {
	local dir=$1
	shift
	installed "$dir" "$*" && "$dir/bin/python3" -c '' 2>/dev/null && return
	need python3 "install Python 3.11 or later"
	python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
		die "$(python3 --version) is too old; install Python 3.11 or later"
	say "Installing $* from PyPI into $dir"
	python3 -m venv --clear "$dir" >&2
	"$dir/bin/python3" -m pip install --quiet --disable-pip-version-check --only-binary :all: "$@" >&2
	echo "$*" >"$dir/.pins"
}

# npm_env DIR PACKAGE@VERSION...
npm_env() {
	local dir=$1
	shift
	installed "$dir" "$*" && return
	need npm "install Node.js 20 or later"
	say "Installing $* from npm into $dir"
	rm -rf "$dir"
	mkdir -p "$dir"
	npm install --prefix "$dir" --silent --no-audit --no-fund --ignore-scripts "$@" >&2
	echo "$*" >"$dir/.pins"
}

# The system's Chromium, since conda-forge has none.
install_chromium() {
	command -v chromium >/dev/null && return
	[[ $(id -u) == 0 ]] && command -v apt-get >/dev/null || die "chromium is not on PATH; install it with your system's package manager"
	say "Installing chromium with apt-get"
	apt-get update --quiet >&2
	DEBIAN_FRONTEND=noninteractive apt-get install --quiet --yes --no-install-recommends chromium >&2
}

# The pinned llama.cpp. It has an environment to itself because its
# dependencies are large and `make model-server` needs nothing else.
llama_env=$cache/llama.cpp
install_llama() {
	local spec=llama.cpp=9222
	# A CPU build on Linux, or a visible GPU would pull in gigabytes of CUDA.
	[[ $(uname -s) != Linux ]] || spec+='=cpu*'
	conda_env "$llama_env" "$spec"
}

# Temporal's development server, and SeaweedFS as an S3 store.
cluster_env=$cache/cluster
install_cluster() { conda_env "$cluster_env" temporalio-cli=1.7.0 seaweedfs=4.18; }

model_name=granite-4.0-350m
# The file name holds the converter's checksum, so that a change to the
# converter or to the weights it pins makes a new file.
model_file=$cache/models/$model_name-$(cksum <"$scripts/make_gguf.py" | cut -d' ' -f1).gguf
install_model() {
	[[ -f $model_file ]] && return
	python_env "$cache/convert" gguf==0.19.0 huggingface_hub==2.8.0 numpy==2.4.6
	say "Downloading and converting the model into $model_file"
	"$cache/convert/bin/python3" "$scripts/make_gguf.py" "$cache/weights" "$model_file" >&2
}
