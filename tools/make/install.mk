# make install, make uninstall    honour PREFIX, DESTDIR and the directories below
# make dist                       a source tarball in build/

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man

DIST_NAME := orderfile-$(VERSION)
DIST_FILES := GNUmakefile README.md src include ldscripts tests examples tools doc \
	.ci .clang-format .clang-tidy .gitignore .shellcheckrc

.PHONY: install uninstall dist

install: all manual
install uninstall:
	@DESTDIR='$(DESTDIR)' PREFIX='$(PREFIX)' BINDIR='$(BINDIR)' LIBDIR='$(LIBDIR)' \
		INCLUDEDIR='$(INCLUDEDIR)' DATADIR='$(DATADIR)' MANDIR='$(MANDIR)' BUILD='$(BUILD)' \
		VERSION='$(VERSION)' COMMANDS='$(COMMANDS)' DEPENDENCIES='$(LIBRARY_DEPENDENCIES)' \
		tools/install/run $@

dist:
	@mkdir -p $(BUILD)
	tar --sort=name --owner=0 --group=0 --numeric-owner --exclude=target \
		--transform='s|^|$(DIST_NAME)/|S' -czf $(BUILD)/$(DIST_NAME).tar.gz.new $(DIST_FILES)
	mv $(BUILD)/$(DIST_NAME).tar.gz.new $(BUILD)/$(DIST_NAME).tar.gz
