# shellcheck shell=bash
# How to get a package on this computer. Sourced by install.sh.

cache="${GRIDWRIGHT_CACHE:-$HOME/.cache/gridwright}"

have() { command -v "$1" >/dev/null; }

# Prints debian, ubuntu, mac or other.
platform() {
  if [ "$(uname)" = Darwin ]; then
    if have brew; then echo mac; else echo other; fi
  elif ! have apt-get; then
    echo other
  elif grep -qi '^ID.*ubuntu' /etc/os-release; then
    echo ubuntu
  else
    echo debian
  fi
}

missing() {
  echo "gridwright needs $1. Install it, then run this again." >&2
  exit 1
}

apt_updated=
apt_install() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  if [ "$(id -u)" != 0 ]; then
    have sudo || missing "these packages, which take root to install: apt-get install $*"
    apt=(sudo "${apt[@]}")
  fi
  # One dead third-party source fails the update, though the lists that we need came.
  [ -n "$apt_updated" ] || "${apt[@]}" update || true
  apt_updated=yes
  "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null
}

# packages WHAT DEBIAN UBUNTU HOMEBREW: installs this platform's list. With none, it asks the user for WHAT.
packages() {
  local list=
  case $(platform) in
    debian) list=$2 ;;
    ubuntu) list=$3 ;;
    mac) list=$4 ;;
  esac
  [ -n "$list" ] || missing "$1"
  echo "Installing $list"
  # shellcheck disable=SC2086 # Each list is several words.
  if [ "$(platform)" = mac ]; then brew install $list; else apt_install $list; fi
}

conda_install() {
  local verb=create
  [ ! -d "$cache/conda/conda-meta" ] || verb=install
  echo "Installing $* from conda-forge"
  micromamba "$verb" --quiet --yes -p "$cache/conda" -c conda-forge "$@"
}

# verify FILE SHA256
verify() {
  local sum=(shasum -a 256)
  ! have sha256sum || sum=(sha256sum)
  [ "$("${sum[@]}" <"$1" | cut -d' ' -f1)" = "$2" ] && return
  echo "$1 does not have the expected checksum, $2." >&2
  exit 1
}
