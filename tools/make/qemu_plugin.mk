# The plugin that `orderfile record` loads into qemu-user. The program looks for it at this place
# relative to itself, in the build tree and once installed.

QEMU_PLUGIN := $(BUILD)/lib/orderfile/qemu-plugin.so

# CFLAGS and LDFLAGS stay out: qemu cannot load a static or a sanitized plugin.
QEMU_PLUGIN_CFLAGS ?= -O2 -g
QEMU_PLUGIN_LDFLAGS ?=

all: $(QEMU_PLUGIN)

$(QEMU_PLUGIN): $(wildcard src/qemu_plugin/*)
	@mkdir -p $(@D)
	$(CC) -D_GNU_SOURCE -Isrc -std=gnu11 -shared -fPIC -fvisibility=hidden $(WARNINGS) \
		$(if $(WERROR),-Werror) $(QEMU_PLUGIN_CFLAGS) \
		$(QEMU_PLUGIN_LDFLAGS) -o $@ $(filter %.c,$^) -ldl
