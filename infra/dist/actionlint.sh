#!/usr/bin/env bash
# Checks the GitHub workflows, first installing actionlint if it is missing. Debian has no package of it.
set -euo pipefail
# shellcheck source=infra/setup/platform.sh
. "$(dirname "$0")/../setup/platform.sh"

download() {
  local release=https://github.com/rhysd/actionlint/releases/download/v1.7.12 file sum
  file="actionlint_1.7.12_linux_$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/').tar.gz"
  sum=$(curl -fsSL "$release/actionlint_1.7.12_checksums.txt" | grep "$file" | cut -d' ' -f1) || missing actionlint
  curl -fsSL -o "$cache/$file" "$release/$file"
  verify "$cache/$file" "$sum"
  mkdir -p "$cache/bin"
  tar -xzf "$cache/$file" -C "$cache/bin" actionlint
  rm "$cache/$file"
}

if have actionlint; then :
elif have micromamba; then conda_install actionlint
elif [ "$(uname)" = Linux ]; then download
else packages actionlint "" "" actionlint
fi
actionlint
