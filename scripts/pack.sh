#!/usr/bin/env bash
# The last step of `make dist`: turns DIR, which holds the built programs, into
# DIR.tar.gz and its checksum.
set -euo pipefail

dir=${1:?usage: pack.sh DIR}
name=$(basename "$dir")

mkdir "$dir/queries"
cp -R LICENSE README.md CHANGELOG.md docs examples "$dir"
cp -R queries/*.sql queries/recipes queries/sweep "$dir/queries"

cd "$(dirname "$dir")"
tar -czf "$name.tar.gz" "$name"
rm -r "$name"
if command -v sha256sum >/dev/null; then
	sha256sum "$name.tar.gz"
else
	shasum -a 256 "$name.tar.gz"
fi >"$name.tar.gz.sha256"
echo "$dir.tar.gz"
