# run    get what is missing, build, and serve
# test   get what is missing, then run every linter and test
# bench  measure gridwright beside its peers; ONLY=task,tools picks sections
# lint, build, tools, grid    the parts of `test`, singly

SHELL := /usr/bin/env bash
.DEFAULT_GOAL := run
MAKEFLAGS += --no-print-directory

# Tools and builds stay outside the clone, so that a second clone starts warm.
export GRIDWRIGHT_CACHE ?= $(HOME)/.cache/gridwright
export CARGO_TARGET_DIR ?= $(GRIDWRIGHT_CACHE)/target
CARGO ?= cargo
# What `run` and `bench` build: release or dev.
PROFILE ?= release
# Test files to run at once. Many spend their time waiting for a lease or a timeout.
JOBS ?= 3

CONDA := $(GRIDWRIGHT_CACHE)/conda/bin
BREWED_JAVA := $(wildcard /opt/homebrew/opt /usr/local/opt)
export PATH := $(CONDA)/FirefoxApp:$(CONDA):$(GRIDWRIGHT_CACHE)/node/bin:$(GRIDWRIGHT_CACHE)/bin:$(if $(BREWED_JAVA),$(firstword $(BREWED_JAVA))/openjdk/bin:)$(PATH):$(HOME)/.cargo/bin:/snap/bin

INSTALL := infra/setup/install.sh
BINARY := $(CARGO_TARGET_DIR)/$(PROFILE:dev=debug)/gridwright
# macOS ships a make too old to keep each job's output together.
PARALLEL := -j4 $(if $(filter output-sync,$(.FEATURES)),--output-sync=target)
NODE_TEST := node --test --test-reporter=spec --test-concurrency=$(JOBS) --test-timeout=600000
RUFF := "$(GRIDWRIGHT_CACHE)/aws/bin/ruff"
SCRIPTS = .ci/run $(shell find infra tests -name node_modules -prune -o -name '*.sh' -print)

# The npm packages that the binary embeds, and all that are linted.
EMBEDDED := shared/page ui
PACKAGES := $(EMBEDDED) tests
modules = $(addsuffix /node_modules/.package-lock.json,$(1))

# What `test` runs after the build, one after another, on one Grid. An included file may add to it.
SUITES := test-e2e test-ui

.PHONY: run test bench lint build tools grid binary checks compilers system-tools aws-tools \
	snapshots lint-rust lint-shell lint-python test-rust test-e2e test-ui

run: binary
	@$(INSTALL) chrome
	@exec "$(BINARY)" serve

test:
	@$(MAKE) $(PARALLEL) checks
	@node tests/support/bin/with-grid.ts $(MAKE) --keep-going $(SUITES)

bench: tools binary $(call modules,tests/bench)
	@GRIDWRIGHT_BIN="$(BINARY)" GRIDWRIGHT_FUNCTIONS="$(CARGO_TARGET_DIR)/$(subst release,small,$(PROFILE:dev=debug))" \
		node tests/bench/main.ts

grid: tools
	@node tests/support/bin/with-grid.ts

binary:
	@$(INSTALL) rust node
	$(CARGO) build --locked --profile $(PROFILE) -p gridwright

# The compiler comes first, since it takes longest: downloads and the other linters run beside it.
checks: build tools lint test-rust

compilers:
	@$(INSTALL) rust node24

tools: system-tools aws-tools $(call modules,tests)

system-tools: compilers
	@$(INSTALL) linters utilities python chrome firefox fonts grid

aws-tools: system-tools
	@infra/setup/aws.sh

%/node_modules/.package-lock.json: %/package-lock.json | compilers
	cd $* && npm ci --no-audit --no-fund --loglevel=error

# With the test targets, so that `cargo test` sees the same features and builds nothing again.
build: $(call modules,$(EMBEDDED))
	$(CARGO) build --locked --workspace --all-targets

lint: lint-rust lint-shell lint-python $(addprefix lint-npm/,$(PACKAGES))

lint-rust: system-tools $(call modules,$(EMBEDDED))
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --workspace --all-targets -- -D warnings

lint-shell: system-tools
	shellcheck --external-sources $(SCRIPTS)
	shfmt -i 2 -ci -d $(SCRIPTS)

lint-python: aws-tools
	$(RUFF) format --check --no-cache infra tests
	$(RUFF) check --no-cache infra tests

# The admin site's tests import the harness, so each package waits for all the modules.
$(addprefix lint-npm/,$(PACKAGES)): lint-npm/%: $(call modules,$(PACKAGES))
	cd $* && npm run --silent lint && npm run --silent check

# The stores' contract tests start the AWS emulators.
test-rust: build aws-tools
	$(CARGO) test --locked --workspace --quiet

# Rewrites the snapshots, and the parts of the docs that are generated from the code.
snapshots: build
	INSTA_UPDATE=always $(CARGO) test --locked --workspace --quiet reference::

test-e2e:
	cd tests && $(NODE_TEST) 'support/*.test.ts' 'e2e/**/*.test.ts'

test-ui:
	cd ui && npm test

-include infra/aws/aws.mk infra/dist/dist.mk $(wildcard tests/*/*.mk)
