# make fuzz [ONLY=WORD] [FUZZ_SECONDS=N]    libFuzzer on every parser, N seconds each

FUZZ_SECONDS ?= 10
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/fuzz/*_fuzz.c)))

.PHONY: fuzz fuzzers

fuzz:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC='$(FUZZ_CC)' SANITIZE=1 \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link' fuzzers
	@tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS) $(ONLY)

FUZZ_CC ?= clang

fuzzers: $(FUZZERS)

$(BUILD)/tests/fuzz/%: $(BUILD)/obj/tests/fuzz/%.o $(BUILD)/obj/tests/fuzz/support.o \
		$(INTERNAL_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(OF_LIBS) $(LDLIBS)
