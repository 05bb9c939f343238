#!/usr/bin/env bash
# Runs every fuzz target in turn, since go fuzzes only one at a time.
set -euo pipefail

duration=${1:?usage: fuzz.sh DURATION}
go=${GO:-go}

# go lists a package's targets first, and then the package on an "ok" line.
listing=$("$go" test -list '^Fuzz' ./...) || {
	echo "$listing" >&2
	exit 1
}
targets=$(awk '
	/^Fuzz/ { names[n++] = $1 }
	/^ok/   { for (i = 0; i < n; i++) print $2, names[i]; n = 0 }
' <<<"$listing")
if [[ -z $targets ]]; then
	echo "error: no fuzz targets found" >&2
	exit 1
fi

while read -r package target; do
	echo "== $package $target"
	# By default the fuzzer shrinks each new input for a minute, and tries no other meanwhile.
	"$go" test -run '^$' -fuzz "^$target\$" -fuzztime "$duration" -fuzzminimizetime 2x "$package" </dev/null
done <<<"$targets"
