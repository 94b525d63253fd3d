UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/unit/*/*_test.c)))
SUPPORT := $(BUILD)/tests/support.a

.PHONY: test test-programs test-unit test-e2e test-package

test: test-unit test-e2e

test-programs: $(UNIT_TESTS)

test-unit: $(UNIT_TESTS:%=%.run)

test-e2e: all
	LIFEGEN_BUILD=$(abspath $(BUILD)) $(PYTHON) -m pytest -q -n auto -p no:cacheprovider $(or $(ONLY),tests/e2e) $(PYTEST_FLAGS)

# Apart from `make test`, since it builds the project twice more.
test-package: all
	LIFEGEN_BUILD=$(abspath $(BUILD)) $(PYTHON) -m pytest -q -p no:cacheprovider tests/package $(PYTEST_FLAGS)

$(BUILD)/tests/%.o: PROJECT_FLAGS += -Itests

$(SUPPORT): $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/%_test: $(BUILD)/%_test.o $(SUPPORT) $(INTERNAL)
	$(LINK) -o $@ $^ $(LIBS) -lcmocka

%_test.run: %_test
	$<
