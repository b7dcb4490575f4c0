# make CC=aarch64-linux-gnu-gcc    a build for another processor; doc/reference/installing.md has the rest
# make LDFLAGS=-static             a program that needs no other file

TARGET := $(shell $(CC) -dumpmachine 2>/dev/null)
# The kernel and the compiler may differ in their names for a processor, as with armv7l and arm, or
# ppc64le and powerpc64le. So the name that make itself was built with counts as well.
processor_of = $(firstword $(subst -, ,$(1)))
OWN_PROCESSORS := $(shell uname -m) $(call processor_of,$(MAKE_HOST))
IS_CROSS := $(if $(filter-out $(OWN_PROCESSORS),$(call processor_of,$(TARGET))),yes)
IS_STATIC := $(filter -static --static -static-pie,$(LDFLAGS))

# The compiler knows where its own tools are.
ifdef IS_CROSS
ifeq ($(origin AR),default)
AR := $(shell $(CC) -print-prog-name=ar)
endif
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)
PKG_CONFIG ?= $(TARGET)-pkg-config
endif

# Where tools/unpack-packages has put the target's libraries.
ifdef PACKAGE_ROOT
OF_CPPFLAGS += -isystem $(PACKAGE_ROOT)/usr/include
LIBRARY_DIRECTORIES := -L$(PACKAGE_ROOT)/usr/lib/$(shell $(CC) -print-multiarch)
OF_LDFLAGS += $(LIBRARY_DIRECTORIES)
endif

# A device has no use for these, so a cross build does without those that the target lacks.
UNPACKERS := zstd lzma
ifdef IS_CROSS
links_with = $(shell out=$$(mktemp) && echo 'int main(void) { return 0; }' | \
	$(LINK) -x c - -l$(1) -o "$$out" 2>/dev/null && echo $(1); rm -f "$$out")
UNPACKERS := $(foreach library,$(UNPACKERS),$(call links_with,$(library)))
OF_CPPFLAGS += $(if $(filter zstd,$(UNPACKERS)),,-DORDERFILE_WITHOUT_ZSTD) \
	$(if $(filter lzma,$(UNPACKERS)),,-DORDERFILE_WITHOUT_LZMA)
$(foreach library,$(filter-out $(UNPACKERS),zstd lzma),\
	$(warning building without lib$(library), which $(CC) cannot link))
endif
