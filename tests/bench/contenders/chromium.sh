#!/usr/bin/env bash
# Starts $BENCH_BROWSER for a peer, with $BENCH_FLAGS added. Chromium heeds only the last --enable-features and the
# last --disable-features, so the lists are joined here, and the peer keeps its own as well as getting ours.
args=() enabled="" disabled=""
# shellcheck disable=SC2086 # BENCH_FLAGS is several words.
for arg in $BENCH_FLAGS "$@"; do
  case $arg in
    --enable-features=*) enabled+="${arg#*=}," ;;
    --disable-features=*) disabled+="${arg#*=}," ;;
    *) args+=("$arg") ;;
  esac
done
exec "$BENCH_BROWSER" "--enable-features=${enabled%,}" "--disable-features=${disabled%,}" "${args[@]}"
