UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/unit/*/*_test.c)))
SUPPORT := $(BUILD)/tests/support.a

.PHONY: test test-programs test-unit test-e2e test-package test-address test-threads

test: test-unit test-e2e

test-programs: $(UNIT_TESTS)

test-unit: $(UNIT_TESTS:%=%.run)

test-e2e: all
	LIFEGEN_BUILD=$(abspath $(BUILD)) $(PYTHON) -m pytest -q -n auto -p no:cacheprovider $(or $(ONLY),tests/e2e) $(PYTEST_FLAGS)

# Apart from `make test`, since it builds the project twice more.
test-package: all
	LIFEGEN_BUILD=$(abspath $(BUILD)) $(PYTHON) -m pytest -q -p no:cacheprovider tests/package $(PYTEST_FLAGS)

# The sanitizers get every unit test, and the end-to-end tests of reading, writing, failing and threads. Each uses
# another compiler, so that both stay free of warnings.
ADDRESS_TESTS := faults outputs patterns rule_text images usage stored_commands sweep_resume
THREAD_TESTS := outputs reproducible sweep_resume
THREAD_UNITS := api/api sink/recorder universe/board

test-address:
	$(MAKE) BUILD=build-address CC=gcc CFLAGS='-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all' \
		ONLY='$(ADDRESS_TESTS:%=tests/e2e/test_%.py)' test

test-threads:
	$(MAKE) BUILD=build-threads CC=clang CFLAGS='-O1 -gline-tables-only -fsanitize=thread' \
		ONLY='$(THREAD_TESTS:%=tests/e2e/test_%.py)' UNIT_TESTS='$(THREAD_UNITS:%=build-threads/tests/unit/%_test)' test

$(BUILD)/tests/%.o: PROJECT_FLAGS += -Itests

$(SUPPORT): $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/%_test: $(BUILD)/%_test.o $(SUPPORT) $(INTERNAL)
	$(LINK) -o $@ $^ $(LIBS) -lcmocka

%_test.run: %_test
	$<
