name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      # Debian, because Ubuntu's Chromium and Firefox are snaps.
      image: rust:1.95-bookworm
      # The tests kill browsers, whose orphans need an init to collect them.
      options: --init --shm-size 2g
    env:
      GRIDWRIGHT_CACHE: /opt/gridwright
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # test-dist has cargo fetch from this clone, so it needs the whole history.
          fetch-depth: 0
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: |
            /opt/gridwright/target
            /usr/local/cargo/registry
          key: test-${{ hashFiles('Cargo.lock') }}
          restore-keys: test-
      - run: bash .ci/run
      - run: make test-dist PROFILE=dev
