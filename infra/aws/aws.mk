# deploy   build and deploy to AWS; the first time, set GRID_URL (see docs/deploying.md)
# smoke    try a deployed stack as an agent and as an operator
# dev-aws  run the Lambda functions here, on a Grid and an AWS emulator

STACK ?= gridwright
ARCHITECTURE ?= arm64
# More of template.yaml's parameters, as Name=value pairs.
PARAMETERS ?=

AWS_TOOLS := $(GRIDWRIGHT_CACHE)/aws
AWS_PYTHON := "$(AWS_TOOLS)/sam/bin/python" -B

# The end-to-end files that `test` runs a second time, against the functions with streaming on.
FUNCTION_TESTS ?= 'e2e/pages/*.test.ts' e2e/core/sign-in.test.ts e2e/core/ending.test.ts \
	e2e/signin/hibernation.test.ts e2e/flows/replay.test.ts
# The files that `test-functions-rest` runs. They would take `test` past its time.
OTHER_FUNCTION_TESTS := $(foreach name,capabilities files input leases mcp naming no-browser open races reaper reopen settings,e2e/core/$(name).test.ts) \
	e2e/signin/typing.test.ts e2e/signin/site-data.test.ts e2e/flows/library.test.ts e2e/flows/run.test.ts \
	'e2e/admin/*.test.ts' e2e/access/keys.test.ts
SUITES += test-functions

.PHONY: deploy smoke dev-aws test-functions test-functions-rest zips sam

deploy: sam
	@$(AWS_PYTHON) infra/aws/deploy.py --check --stack $(STACK) $(PARAMETERS)
	@$(MAKE) zips
	cd ui && npm run build
	@$(AWS_PYTHON) infra/aws/deploy.py --stack $(STACK) Architecture=$(ARCHITECTURE) $(PARAMETERS)

smoke: sam
	@$(AWS_PYTHON) infra/aws/smoke.py --stack $(STACK)

dev-aws: tools build
	@node tests/support/bin/dev-aws.ts

test-functions:
	cd tests && GRIDWRIGHT_TARGET=functions $(NODE_TEST) --test-skip-pattern='local drivers|over stdio' $(FUNCTION_TESTS)

test-functions-rest:
	@$(MAKE) test-functions FUNCTION_TESTS="$(OTHER_FUNCTION_TESTS)"

sam:
	@$(INSTALL) python
	@infra/setup/aws.sh sam cargo-lambda

# Without the local binary, whose features would bring SQLite along. cargo-lambda finds Zig through its own Python.
# Its own optimizations would replace our profile, and abort on a panic that we answer with a 500.
zips: sam $(call modules,$(EMBEDDED))
	PATH="$(AWS_TOOLS)/cargo-lambda/bin:$$PATH" $(CARGO) lambda build --locked --profile small --workspace --exclude gridwright --exclude gridwright-fuzz \
		--$(subst _,-,$(ARCHITECTURE)) --disable-optimizations --output-format zip --lambda-dir target/lambda
