# Each C file here is a measuring program; the yardstick alone is built for this very CPU.
BENCH_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard scripts/bench/*.c))

.PHONY: bench

bench: all $(BENCH_PROGRAMS)
	$(PYTHON) scripts/bench/run.py --build $(BUILD) $(ROWS)

$(BENCH_PROGRAMS): %: %.o $(INTERNAL)
	$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/scripts/bench/ceiling.o: PROJECT_FLAGS += -march=native
