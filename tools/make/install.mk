# make install, make uninstall    honour PREFIX, DESTDIR and the directories below
# make dist                       a source tarball in build/

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man

INSTALL_VARIABLES := DESTDIR PREFIX BINDIR LIBDIR INCLUDEDIR DATADIR MANDIR BUILD VERSION COMMANDS \
	LIBRARY_DEPENDENCIES IS_CROSS IS_STATIC

DIST_NAME := orderfile-$(VERSION)
DIST_FILES := GNUmakefile README.md src include ldscripts tests examples tools doc \
	.ci .clang-format .clang-tidy .gitignore .shellcheckrc

.PHONY: install uninstall dist

install: all
install uninstall:
	@$(foreach name,$(INSTALL_VARIABLES),$(name)='$(subst ','\'',$($(name)))') \
		tools/install/run $@

dist:
	@mkdir -p $(BUILD)
	tar --sort=name --owner=0 --group=0 --numeric-owner --exclude=target \
		--transform='s|^|$(DIST_NAME)/|S' -czf $(BUILD)/$(DIST_NAME).tar.gz.new $(DIST_FILES)
	mv $(BUILD)/$(DIST_NAME).tar.gz.new $(BUILD)/$(DIST_NAME).tar.gz
