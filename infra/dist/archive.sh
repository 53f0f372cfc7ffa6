#!/usr/bin/env bash
# Packs a built binary with its licences and manual, and prints the archive's path: archive.sh BINARY FOLDER
set -euo pipefail
binary=$1
name="gridwright-$("$binary" --version | cut -d' ' -f2)-$(rustc --print host-tuple)"
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

mkdir -p "$stage/$name" "$2"
cp -R "$binary" LICENSE README.md docs "$stage/$name"
node infra/dist/notices.mts >"$stage/$name/THIRD-PARTY-NOTICES.txt"
# Without the variable, macOS's tar adds a `._` file beside each one.
COPYFILE_DISABLE=1 tar -czf "$2/$name.tar.gz" -C "$stage" "$name"
echo "$2/$name.tar.gz"
