# make check-arm64 [ONLY=WORD]    the recorder's suites on arm64 kernels, in qemu-system

ARM64 := $(BUILD)/arm64
ARM64_LIBRARIES := libelf-dev libdwarf-dev libiberty-dev libjansson-dev uthash-dev zlib1g-dev
ARM64_KERNELS := linux-image-cloud-arm64 linux-image-arm64-16k/bookworm-backports
# Busybox has the rest of what the suites run.
ARM64_TOOLS := busybox-static dash coreutils util-linux mount libcap-ng0 libsmartcols1 libmount1 \
	libblkid1 libselinux1 libpcre2-8-0

.PHONY: check-arm64

$(ARM64)/unpacked: tools/make/arm64.mk
	rm -rf $(ARM64)/root
	tools/unpack-packages arm64 $(ARM64)/root $(ARM64_LIBRARIES) $(ARM64_KERNELS) $(ARM64_TOOLS)
	touch $@

check-arm64: all $(ARM64)/unpacked
	$(MAKE) BUILD=$(ARM64) CC='$(ARM64_CC)' PACKAGE_ROOT=$(ARM64)/root CFLAGS=-O1 LDFLAGS=-static \
		SANITIZE= all
	@BUILD='$(abspath $(BUILD))' tests/arm64/run '$(abspath $(ARM64))' $(ONLY)

ARM64_CC ?= aarch64-linux-gnu-gcc
