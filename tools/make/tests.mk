# make check [ONLY=WORD]            tests that build their own inputs; ONLY picks files by name
# make check-extended [ONLY=WORD]   tests that need the large packages of the group `extended`
# make check-samples SAMPLES=DIR    tests against a directory of reference samples
# make check-release CONDA_TOOLS=DIR   installing, the package, perf, and a newer linker and libdwarf
# make check-real                   programs from elsewhere; see doc/internals/testing.md

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/unit/*_test.c)))
UNIT_SUPPORT := $(call objects,$(filter-out %_test.c,$(wildcard tests/unit/*.c)))
only = $(if $(ONLY),$(foreach test,$(1),$(if $(findstring $(ONLY),$(test)),$(test))),$(1))
RUN_TESTS = BUILD='$(abspath $(BUILD))' tests/run

.PHONY: check check-extended check-samples check-release check-real

$(BUILD)/tests/unit/%: $(BUILD)/obj/tests/unit/%.o $(UNIT_SUPPORT) $(INTERNAL_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(OF_LIBS) -lcmocka $(LDLIBS)

check: all $(call only,$(UNIT_TESTS))
	@$(RUN_TESTS) $(call only,$(UNIT_TESTS) $(sort $(wildcard tests/e2e/*.sh)))

check-extended: all
	@$(RUN_TESTS) $(call only,$(sort $(wildcard tests/extended/*.sh)))

check-samples: all
	@test -d '$(SAMPLES)' || { echo 'Name the samples: make check-samples SAMPLES=DIR' >&2; exit 2; }
	@SAMPLES='$(abspath $(SAMPLES))' $(RUN_TESTS) $(call only,$(sort $(wildcard tests/samples/*.sh)))

check-release: all
	@test -d '$(CONDA_TOOLS)' || { echo 'Name the newer tools: see CONDA_TOOLS in .ci/run' >&2; exit 2; }
	@CONDA_TOOLS='$(abspath $(CONDA_TOOLS))' $(RUN_TESTS) \
		$(call only,$(sort $(wildcard tests/release/*.sh tests/conda/*.sh)))

check-real: all
	@$(RUN_TESTS) $(call only,$(sort $(wildcard tests/real/*.sh)))
