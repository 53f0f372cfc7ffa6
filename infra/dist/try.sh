#!/usr/bin/env bash
# Installs gridwright in both ways that a user can, and runs the installed copies: try.sh BINARY PROFILE
set -euo pipefail
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT

try() { (cd "$place" && GRIDWRIGHT_BIN="$1" node --test --test-reporter=spec "$OLDPWD/tests/dist/installed.test.ts"); }

echo "From the archive"
tar -xzf "$(infra/dist/archive.sh "$1" "$place")" -C "$place" --strip-components=1
grep -q 'Permission is hereby granted' "$place/LICENSE"
for bundled in tokio ring ivya svelte; do grep -q "^$bundled [0-9]" "$place/THIRD-PARTY-NOTICES.txt"; done
try "$place/gridwright"

echo "From git, at the last commit"
"${CARGO:-cargo}" install --locked --git "file://$PWD" --rev "$(git rev-parse HEAD)" --profile "$2" --root "$place" gridwright
try "$place/bin/gridwright"
