# The templates of ldscripts/ become strings, so that the program needs no installed data:
# bfd-separate.ld.in is TEMPLATE_BFD_SEPARATE.

TEMPLATES := $(sort $(wildcard ldscripts/*.in))

$(BUILD)/generated/ldscripts.h: $(TEMPLATES)
	@mkdir -p $(@D)
	@for template in $^; do \
		name=$$(basename "$$template" | sed 's/\..*//' | tr a-z- A-Z_); \
		printf '#define TEMPLATE_%s \\\n' "$$name"; \
		sed 's/[\\"]/\\&/g; s/.*/"&\\n" \\/' "$$template"; \
		echo; \
	done >$@

$(call objects,$(wildcard src/linker/*.c src/run/link/*.c)) lint: $(BUILD)/generated/ldscripts.h
