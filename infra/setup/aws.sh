#!/usr/bin/env bash
# Installs the AWS tools, the emulators and Ruff from PyPI, each in a Python environment of its own, and links their
# commands into aws/bin under the tool cache. With no arguments it installs them all. What is already there is left alone.
set -euo pipefail

home="${GRIDWRIGHT_CACHE:-$HOME/.cache/gridwright}/aws"
uv="$home/uv/bin/uv"
export UV_SYSTEM_CERTS=true UV_NO_PROGRESS=true

# install NAME PYTHON "COMMANDS" PIP_ARGUMENTS...
install() {
  local name=$1 python=$2 commands=$3 command
  shift 3
  [ "$(cat "$home/$name/installed" 2>/dev/null)" = "$*" ] && return
  echo "Installing $name"
  "$uv" venv --quiet --clear --python "$("$python")" "$home/$name"
  "$uv" pip install --quiet --python "$home/$name/bin/python" "$@"
  for command in $commands; do ln -sf "$home/$name/bin/$command" "$home/bin/$command"; done
  echo "$*" >"$home/$name/installed"
}

any_python() { echo ">=3.10"; }

# LocalStack needs 3.13 exactly. uv downloads one when neither the machine nor conda-forge provides it.
python_3_13() {
  if "$uv" python find --no-project 3.13 2>/dev/null; then return; fi
  if ! command -v micromamba >/dev/null; then echo 3.13 && return; fi
  [ -x "$home/python/bin/python" ] || micromamba create --quiet --yes -p "$home/python" -c conda-forge python=3.13 >&2
  echo "$home/python/bin/python"
}

install_tool() {
  case $1 in
    # The SAM CLI depends on cfn-lint and the SAM translator, which the template's tests use.
    sam) install sam any_python "sam cfn-lint" aws-sam-cli==1.170.0 ;;
    cargo-lambda) install cargo-lambda any_python cargo-lambda cargo-lambda==1.9.2 ;;
    ministack) install ministack any_python ministack ministack==1.5.33 aws-sam-translator==1.115.0 ;;
    localstack) install localstack python_3_13 "" --exclude-newer 2026-02-28 "localstack-core[runtime]==4.14.0" ;;
    ruff) install ruff any_python ruff ruff==0.17.5 ;;
    *) echo "unknown tool $1: choose from sam, cargo-lambda, ministack, localstack and ruff" >&2 && return 1 ;;
  esac
}

mkdir -p "$home/bin"
if [ ! -x "$uv" ]; then
  python3 -m venv "$home/uv" || { echo "Install Python 3 with venv (Debian and Ubuntu: python3-venv)." >&2 && exit 1; }
  "$home/uv/bin/pip" install --quiet uv==0.14.0
fi

[ $# -gt 0 ] || set -- sam cargo-lambda ministack localstack ruff
jobs=()
for tool in "$@"; do
  install_tool "$tool" &
  jobs+=($!)
done
for job in "${jobs[@]}"; do wait "$job"; done
