# A copy of the program in which any one allocation can be made to fail, for the tests.

FAILING_PROGRAM := $(BUILD)/tests/orderfile-failing
WRAPPED := malloc calloc realloc strdup strndup vasprintf

$(FAILING_PROGRAM): $(call objects,tests/faults/failing_allocator.c $(CLI_SOURCES)) \
		$(INTERNAL_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $(WRAPPED:%=-Wl,--wrap=%) -o $@ $^ $(OF_LIBS) $(LDLIBS)

check check-extended: $(FAILING_PROGRAM)

# This unit test has wrappers of its own.
$(BUILD)/tests/unit/readers_allocation_test: private OF_LDFLAGS += \
	-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup
