# make manual       man pages and shell completions, from the tables in src/cli
# make reference    doc/reference/commands.md, from the same tables

MANUAL_WRITER := $(BUILD)/tools/manual
MAN_PAGES := $(BUILD)/manual/orderfile.1 $(COMMANDS:%=$(BUILD)/manual/orderfile-%.1)
COMPLETIONS := $(BUILD)/manual/orderfile.bash $(BUILD)/manual/_orderfile

.PHONY: manual reference

# A cross build cannot run the writer.
ifndef IS_CROSS
all: manual
endif

manual: $(MAN_PAGES) $(COMPLETIONS) $(BUILD)/manual/commands.md

reference: $(BUILD)/manual/commands.md
	cp $< doc/reference/commands.md

$(MANUAL_WRITER): $(call objects,$(wildcard tools/manual/*.c) \
		$(filter-out src/cli/main.c,$(CLI_SOURCES))) $(INTERNAL_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(OF_LIBS) $(LDLIBS)

$(BUILD)/manual/%: $(MANUAL_WRITER)
	@mkdir -p $(@D)
	$< $* >$@
