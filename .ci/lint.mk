# `make lint`: formatters in checking mode, linters, and the direction of includes and SQL calls.

C_FILES := $(shell find fcgi-app tests -name '*.[ch]')
SHELL_FILES = $(shell grep -rlE '^#!/(usr/)?bin/(env )?(ba)?sh' .ci deploy tests)
.PHONY: lint lint-c lint-python lint-shell lint-sql lint-js format format-js

lint:
	@deploy/install-packages run lint
	@$(PARALLEL) lint-c lint-python lint-shell lint-sql lint-js

lint-c: $(patsubst %.c,build/tidy/%.ok,$(filter %.c,$(C_FILES)))
	@clang-format --dry-run --Werror $(C_FILES)
	@.ci/check-includes

# The analyser's shallow mode keeps the whole run within a couple of minutes.
build/tidy/%.ok: %.c .clang-tidy $(filter %.h,$(C_FILES)) | $(LISTS)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(LANGUAGE) -fno-caret-diagnostics \
		-Xclang -analyzer-config -Xclang mode=shallow
	@touch $@

lint-python: $(VENV)/ready
	@$(VENV)/bin/ruff check --quiet tests
	@$(VENV)/bin/ruff format --quiet --check tests

lint-shell:
	@shellcheck $(SHELL_FILES)

lint-sql: built
	@.ci/check-calls
	@.ci/check-sql

format: $(VENV)/ready format-js
	clang-format -i $(C_FILES)
	$(VENV)/bin/ruff format tests
