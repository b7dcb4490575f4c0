# make deb    a Debian package in build/, from the files in tools/deb

.PHONY: deb

deb:
	@BUILD='$(BUILD)' VERSION='$(VERSION)' tools/deb/build
