# `make test-aarch64` runs the NEON kernels' tests under emulation. It needs gcc-aarch64-linux-gnu,
# libc6-dev-arm64-cross and qemu-user. These tests never call zlib or libpng, so those are left unresolved.
CROSS_CC ?= aarch64-linux-gnu-gcc
CROSS_BUILD ?= build-aarch64
CROSS_TESTS := kernel/translate render/resample kernel/stepping universe/board universe/spacetime
CROSS_SOURCES := $(sort $(wildcard $(patsubst %,src/%/*.c,base rule kernel pattern universe))) \
	src/render/resample_simd.c

.PHONY: test-aarch64

test-aarch64:
	$(MAKE) BUILD=$(CROSS_BUILD) CC='$(CROSS_CC)' PACKAGE_FLAGS=-Itests/cross SOURCES='$(CROSS_SOURCES)' \
		$(CROSS_TESTS:%=$(CROSS_BUILD)/tests/unit/%_test.emulated)

$(BUILD)/%.emulated: $(BUILD)/%.o $(BUILD)/tests/support/plain.o $(INTERNAL)
	$(LINK) -static -Wl,--unresolved-symbols=ignore-all -o $(BUILD)/$* $^ -lm -pthread
	qemu-aarch64 $(BUILD)/$*
