# dist       pack the binary for this computer, with its licences, into dist/
# test-dist  install from such an archive and by `cargo install --git`, and try each outside the checkout

.PHONY: dist test-dist lint-dist

dist: compilers binary
	@infra/dist/archive.sh "$(BINARY)" dist

test-dist: compilers binary $(call modules,tests)
	@$(INSTALL) chrome firefox
	@CARGO="$(CARGO)" infra/dist/try.sh "$(BINARY)" $(PROFILE)

lint: lint-dist

lint-dist: system-tools $(call modules,tests)
	actionlint
	tests/node_modules/.bin/tsc --project infra/dist
