# make            the program and the libraries, under build/
# make check      the unit tests and the end-to-end tests
# Further targets (install, lint, bench, fuzz) are in tools/make/.

VERSION := 1.1.0
BUILD ?= build
CFLAGS ?= -O2 -g

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
OF_CPPFLAGS := -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DORDERFILE_VERSION='"$(VERSION)"' \
	-Iinclude -Isrc -I$(BUILD)/generated
OF_CFLAGS := -std=gnu11 -fPIC -fvisibility=hidden $(WARNINGS) $(if $(WERROR),-Werror)
OF_LDFLAGS :=
OF_LIBS := -lelf -ljansson -liberty -lm

ifdef SANITIZE
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
OF_CFLAGS += $(SANITIZERS)
# With vm.mmap_rnd_bits at 32, a PIE may be loaded where gcc 12's ASan keeps its heap.
OF_LDFLAGS += $(SANITIZERS) -no-pie
endif

COMPILE = $(CC) $(OF_CPPFLAGS) $(CPPFLAGS) $(OF_CFLAGS) $(CFLAGS) -MMD -MP -c
LINK = $(CC) $(OF_LDFLAGS) $(CFLAGS) $(LDFLAGS)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
SOURCES := $(sort $(wildcard src/*/*.c src/*/*/*.c src/*/*/*/*.c))
CLI_SOURCES := $(filter src/cli/%,$(SOURCES))
LIBRARY_SOURCES := $(filter-out src/cli/% src/runtime/% src/qemu_plugin/%,$(SOURCES))
LIBRARY_OBJECTS := $(call objects,$(LIBRARY_SOURCES))
COMMANDS := $(sort $(basename $(notdir $(wildcard src/cli/commands/*.c))))

PROGRAM := $(BUILD)/bin/orderfile
# Every internal symbol, for the program and the unit tests. It is not installed.
INTERNAL_LIBRARY := $(BUILD)/obj/internal.a

.PHONY: all clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:

all: $(PROGRAM)

include $(sort $(wildcard tools/make/*.mk))

$(PROGRAM): $(call objects,$(CLI_SOURCES)) $(INTERNAL_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(OF_LIBS) $(LDLIBS)

$(INTERNAL_LIBRARY): $(LIBRARY_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) $< -o $@

# A command is one file in src/cli/commands/. The list is rewritten only when it changes.
$(BUILD)/generated/command_list.h: FORCE
	@mkdir -p $(@D)
	@printf 'COMMAND(%s)\n' $(COMMANDS) >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi
$(BUILD)/obj/src/cli/command_table.o: $(BUILD)/generated/command_list.h

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
