# make check [ONLY=WORD]            tests that build their own inputs; ONLY picks files by name
# make check-samples SAMPLES=DIR    tests against a directory of reference samples

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/unit/*_test.c)))
UNIT_SUPPORT := $(call objects,$(filter-out %_test.c,$(wildcard tests/unit/*.c)))
only = $(if $(ONLY),$(foreach test,$(1),$(if $(findstring $(ONLY),$(test)),$(test))),$(1))
RUN_TESTS = BUILD='$(abspath $(BUILD))' SANITIZE='$(SANITIZE)' tests/run

.PHONY: check check-samples

$(BUILD)/tests/unit/%: $(BUILD)/obj/tests/unit/%.o $(UNIT_SUPPORT) $(INTERNAL_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(OF_LIBS) -lcmocka $(LDLIBS)

check: all $(call only,$(UNIT_TESTS))
	@$(RUN_TESTS) $(call only,$(UNIT_TESTS) $(sort $(wildcard tests/e2e/*.sh)))

check-samples: all
	@test -d '$(SAMPLES)' || { echo 'Name the samples: make check-samples SAMPLES=DIR' >&2; exit 2; }
	@SAMPLES='$(abspath $(SAMPLES))' $(RUN_TESTS) $(call only,$(sort $(wildcard tests/samples/*.sh)))
