# libdwarf, for source lines. Version 0.x and later has a pkg-config file; Debian 12's 20210528 has
# none. To use another copy, set PKG_CONFIG_PATH, or DWARF_CFLAGS and DWARF_LIBS.

PKG_CONFIG ?= pkg-config
DWARF_HAS_PC := $(if $(PACKAGE_ROOT),,$(shell $(PKG_CONFIG) --exists libdwarf 2>/dev/null && echo yes))

ifeq ($(origin DWARF_CFLAGS),undefined)
DWARF_CFLAGS := $(if $(DWARF_HAS_PC),$(shell $(PKG_CONFIG) --cflags libdwarf),-I$(PACKAGE_ROOT)/usr/include/libdwarf)
endif
ifeq ($(origin DWARF_LIBS),undefined)
DWARF_LIBS := $(if $(DWARF_HAS_PC),$(shell $(PKG_CONFIG) --libs libdwarf),-ldwarf)
endif

OF_CPPFLAGS += $(DWARF_CFLAGS)
# These unpack debug sections and .gnu_debugdata. zlib also gives the checksum of .gnu_debuglink.
# A static link needs each library after those that use it.
OF_LIBS := $(DWARF_LIBS) $(OF_LIBS) $(UNPACKERS:%=-l%) -lz
