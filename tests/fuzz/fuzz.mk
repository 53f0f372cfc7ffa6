# fuzz  generated and oversized input (see docs/load.md); fuzz-api, -selectors, -limits and -parsers run one part

# Seconds that cargo-fuzz spends on each parser.
FUZZ_SECONDS ?= 60

FUZZED_BY_NODE := fuzz-api fuzz-selectors fuzz-limits
FUZZ_STATE := $(GRIDWRIGHT_CACHE)/fuzz
UV := UV_SYSTEM_CERTS=true UV_TOOL_DIR="$(FUZZ_STATE)/tools" UV_TOOL_BIN_DIR="$(GRIDWRIGHT_CACHE)/bin" "$(AWS_TOOLS)/uv/bin/uv"

.PHONY: fuzz fuzz-parsers schemathesis $(FUZZED_BY_NODE)

fuzz:
	@$(MAKE) -j1 --keep-going $(FUZZED_BY_NODE) fuzz-parsers

$(FUZZED_BY_NODE): fuzz-%: tools binary
	GRIDWRIGHT_BIN="$(BINARY)" node --test-reporter=spec tests/fuzz/$*.ts

fuzz-api: schemathesis

schemathesis: aws-tools
	@$(UV) tool install --quiet schemathesis==4.32.5

# No sanitizer, since they need a nightly compiler and the project forbids unsafe code.
fuzz-parsers: compilers
	@command -v cargo-fuzz >/dev/null || $(CARGO) install --locked --debug --root "$(GRIDWRIGHT_CACHE)" cargo-fuzz@0.13.2
	$(CARGO) fuzz build --fuzz-dir tests/fuzz/parsers --sanitizer none --dev --features libfuzzer-sys
	@for parser in selector key template flow; do \
		mkdir -p "$(FUZZ_STATE)/$$parser" && \
		"$(CARGO_TARGET_DIR)/$$(rustc --print host-tuple)/debug/$$parser" "$(FUZZ_STATE)/$$parser" \
			-dict=tests/fuzz/parsers/words.dict -artifact_prefix="$(FUZZ_STATE)/$$parser-" -seed=$(or $(SEED),1) \
			-max_total_time=$(FUZZ_SECONDS) -timeout=5 -rss_limit_mb=512 -verbosity=0 -print_funcs=0 -print_final_stats=1 || exit; \
	done
