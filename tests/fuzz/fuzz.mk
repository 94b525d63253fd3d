# `make fuzz` runs each target in turn; `make fuzz FUZZ_TARGETS=pattern FUZZ_SECONDS=60` runs one. It needs clang.
FUZZ_TARGETS ?= $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_SECONDS ?= 600
FUZZ_BUILD ?= build-fuzz
FUZZ_CFLAGS := -O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all

.PHONY: fuzz

fuzz:
	$(MAKE) BUILD=$(FUZZ_BUILD) CC=clang CFLAGS='$(FUZZ_CFLAGS)' $(FUZZ_TARGETS:%=$(FUZZ_BUILD)/tests/fuzz/%_fuzz.run)

$(BUILD)/%_fuzz: $(BUILD)/%_fuzz.o $(INTERNAL)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBS)

$(BUILD)/tests/fuzz/%_fuzz.run: $(BUILD)/tests/fuzz/%_fuzz
	@mkdir -p $<.corpus
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -artifact_prefix=$<. $<.corpus tests/fuzz/seeds/$* \
		$(if $(filter pattern,$*),tests/cases)
