# load  the scale run, then the fault run (see docs/load.md); load-scale and load-faults run one

.PHONY: load load-scale load-faults

# One at a time, whatever -j says, since each takes the whole machine.
load:
	@$(MAKE) -j1 --keep-going load-scale load-faults

load-scale load-faults: load-%: tools $(call modules,$(EMBEDDED))
	$(CARGO) build --locked --profile $(PROFILE) --workspace
	GRIDWRIGHT_BIN="$(BINARY)" node --test-reporter=spec tests/load/$*/main.ts
