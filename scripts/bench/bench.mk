# Each C file here is a measuring program; the yardstick alone is built for this very CPU.
BENCH_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard scripts/bench/*.c))

.PHONY: bench bench-programs

bench-programs: $(BENCH_PROGRAMS)

bench: all bench-programs
	$(PYTHON) scripts/bench/run.py --build $(BUILD) $(ROWS)

$(BENCH_PROGRAMS): %: %.o $(INTERNAL)
	$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/scripts/bench/ceiling.o: PROJECT_FLAGS += -march=native
