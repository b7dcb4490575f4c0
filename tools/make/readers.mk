# This test fails each allocation in turn.
$(BUILD)/tests/unit/readers_allocation_test: private OF_LDFLAGS += \
	-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup
