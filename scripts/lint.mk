C_FILES := $(sort $(wildcard $(foreach folder,include/* src/* tests/* tests/unit/* scripts/* examples,$(folder)/*.[ch])))
SHELL_SCRIPTS = .ci/run $(shell grep -rlE '^#!/(usr/bin/env |bin/)(ba)?sh' scripts examples tests)
TYPED_PYTHON = $(shell find scripts examples -name '*.py')

.PHONY: lint lint-format lint-scripts

lint: lint-format lint-scripts $(patsubst %,%.tidy,$(filter %.c,$(C_FILES)))

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-scripts:
	shellcheck $(SHELL_SCRIPTS)
	$(PYTHON) -m flake8 scripts examples tests
	$(PYTHON) -m mypy --strict --ignore-missing-imports --cache-dir $(BUILD)/mypy $(TYPED_PYTHON)

%.c.tidy: %.c
	@clang-tidy --quiet $< -- $(PROJECT_FLAGS) -Itests -DVARIANT=portable -fno-caret-diagnostics
