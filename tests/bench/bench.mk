# `make bench` runs each benchmark on the release build; `make bench-NAME` runs one.

BENCHMARKS := $(patsubst tests/bench/bench_%.py,%,$(wildcard tests/bench/bench_*.py))
.PHONY: bench

bench:
	@for name in $(BENCHMARKS); do $(MAKE) bench-$$name || exit; done

bench-%: all $(VENV)/ready
	@deploy/install-packages run test
	@SHOPDESK=$(CURDIR)/build/shopdesk PYTHONPATH=tests $(VENV)/bin/python tests/bench/bench_$*.py

bench-encoder: build/encode build/onnxruntime.ready

build/encode: build/release/tests/bench/encode.o $(filter-out %/main.o,$(OBJECTS)) | all
	@$(CC) $(HARDEN_LINK) -o $@ $^ $(LDLIBS)
	@build/shopdesk models

build/onnxruntime.ready: $(VENV)/ready
	$(VENV)/bin/pip install --quiet onnxruntime==1.32.0 tokenizers==1.0.1 huggingface-hub==2.8.0
	@touch $@
