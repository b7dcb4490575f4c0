# make runtime    the instrumentation runtime alone. For another machine:
#                 make runtime CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar BUILD=build/aarch64

RUNTIME_SONAME := liborderfile-rt.so.1
RUNTIME_STATIC := $(BUILD)/lib/liborderfile-rt.a
RUNTIME_SHARED := $(BUILD)/lib/$(RUNTIME_SONAME)
RUNTIME_SHARED_LINK := $(BUILD)/lib/liborderfile-rt.so
RUNTIME_HEADER := include/orderfile/runtime.h
RUNTIME_OBJECTS := $(call objects,$(filter src/runtime/%,$(SOURCES)))

# CFLAGS and LDFLAGS stay out: a sanitizer, a profiler or LTO would make the hooks call other code.
# So would the stack protector, and the library calls that compilers put in place of loops.
RUNTIME_CFLAGS ?= -O2 -g
RUNTIME_LDFLAGS ?=
RUNTIME_OWN_CFLAGS := -std=gnu11 -fPIC -fvisibility=hidden -fno-builtin -fno-stack-protector \
	$(WARNINGS) $(if $(WERROR),-Werror)

.PHONY: runtime

all: runtime
runtime: $(RUNTIME_STATIC) $(RUNTIME_SHARED_LINK)

$(RUNTIME_OBJECTS): $(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) -D_GNU_SOURCE -Iinclude -Isrc $(RUNTIME_OWN_CFLAGS) $(RUNTIME_CFLAGS) -MMD -MP -c $< -o $@

$(RUNTIME_STATIC): $(RUNTIME_OBJECTS)
	@mkdir -p $(@D)
	@rm -f $@
	$(AR) qcs $@ $^

$(RUNTIME_SHARED): $(RUNTIME_OBJECTS)
	@mkdir -p $(@D)
	$(CC) -shared -Wl,-soname,$(RUNTIME_SONAME),-z,now,-z,nodelete $(RUNTIME_CFLAGS) \
		$(RUNTIME_LDFLAGS) -o $@ $^

$(RUNTIME_SHARED_LINK): $(RUNTIME_SHARED)
	ln -sf $(RUNTIME_SONAME) $@
