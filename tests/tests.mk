# `make test`: the C unit tests, then everything that pytest drives.

UNIT_TESTS := $(patsubst tests/unit/%.c,build/unit/%,$(wildcard tests/unit/test_*.c))
.PHONY: test unit

test:
	@deploy/install-packages run test
	@$(PARALLEL) built build/shopdesk-checked $(VENV)/ready build/shopify-schema.json.gz
	@build/shopdesk models
	@$(PARALLEL) unit replay
	$(VENV)/bin/pytest -n 3 --dist loadfile tests

$(VENV)/ready: tests/requirements.txt
	/usr/bin/python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --requirement $<
	@touch $@

# Shopify's published schema, by which its stand-in validates and runs each query.
build/shopify-schema.json.gz:
	@mkdir -p build
	cd build && npm pack --silent @shopify/dev-mcp@1.16.0
	tar -xzOf build/shopify-dev-mcp-1.16.0.tgz package/dist/data/admin_2026-10.json.gz >$@
	@rm build/shopify-dev-mcp-1.16.0.tgz

build/checked/shopdesk.a: $(filter-out %/main.o,$(CHECKED_OBJECTS))
	@rm -f $@
	@$(AR) qcsT $@ $^

build/unit/%: build/checked/tests/unit/%.o build/checked/shopdesk.a
	@mkdir -p $(@D)
	@$(CC) $(SANITIZE) -o $@ $^ $(LDLIBS)

unit: $(UNIT_TESTS:build/unit/test_%=unit-%)

# LeakSanitizer sees GLib's allocations only with the slice allocator off.
unit-%: build/unit/test_%
	@if G_SLICE=always-malloc $< >$<.log 2>&1; \
	then echo "  PASS  $< ($$(grep -c '^ok' $<.log) tests)"; else cat $<.log; exit 1; fi

-include $(wildcard build/checked/tests/unit/*.d)
