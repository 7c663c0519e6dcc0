# `make bench` runs each benchmark on the release build; `make bench-NAME` runs one.

BENCHMARKS := $(patsubst tests/bench/bench_%.py,%,$(wildcard tests/bench/bench_*.py))
.PHONY: bench

bench:
	@for name in $(BENCHMARKS); do $(MAKE) bench-$$name || exit; done

bench-%: all $(VENV)/ready
	@deploy/install-packages run test
	@SHOPDESK=$(CURDIR)/build/shopdesk PYTHONPATH=tests $(VENV)/bin/python tests/bench/bench_$*.py
