# `make fuzz-NAME` runs libFuzzer on tests/fuzz/NAME.c for FUZZ_SECONDS; `make fuzz` runs each.
# A finding lands in tests/fuzz/corpus/NAME/, which `make test` replays.

FUZZ_SECONDS ?= 180
FUZZERS := $(filter-out replay,$(basename $(notdir $(wildcard tests/fuzz/*.c))))
FUZZ_FLAGS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
.PHONY: fuzz fuzz-api replay

fuzz: $(FUZZERS:%=fuzz-%)

fuzz-api: all build/shopdesk-checked $(VENV)/ready
	PYTHONPATH=tests $(VENV)/bin/python tests/fuzz/api.py

fuzz-%: build/fuzz/bin/%
	@mkdir -p build/fuzz/grown/$*
	G_SLICE=always-malloc $< -max_total_time=$(FUZZ_SECONDS) -timeout=10 -max_len=4096 \
		-verbosity=0 -print_final_stats=1 -artifact_prefix=tests/fuzz/corpus/$*/ \
		build/fuzz/grown/$* tests/fuzz/corpus/$*

build/fuzz/%.o: %.c | $(LISTS)
	@mkdir -p $(@D)
	@clang $(LANGUAGE) $(FUZZ_FLAGS) -fsanitize=fuzzer-no-link -MMD -MP -c -o $@ $<

build/fuzz/shopdesk.a: $(filter-out %/main.o,$(SOURCES:%.c=build/fuzz/%.o))
	@rm -f $@
	@$(AR) qcsT $@ $^

build/fuzz/bin/%: build/fuzz/tests/fuzz/%.o build/fuzz/shopdesk.a
	@mkdir -p $(@D)
	@clang $(FUZZ_FLAGS) -fsanitize=fuzzer -o $@ $^ $(LDLIBS)

# The replay links the objects that the other tests use, so it needs no second build.
replay: $(FUZZERS:%=replay-%)

build/replay/%: build/checked/tests/fuzz/%.o build/checked/tests/fuzz/replay.o \
		build/checked/shopdesk.a
	@mkdir -p $(@D)
	@$(CC) $(SANITIZE) -o $@ $^ $(LDLIBS)

build/checked/tests/fuzz/%.o: WARNINGS += -Wno-missing-prototypes

replay-%: build/replay/%
	@G_SLICE=always-malloc $< tests/fuzz/corpus/$*/*

-include $(wildcard build/checked/tests/fuzz/*.d build/fuzz/*/*/*.d build/fuzz/*/*/*/*.d)
