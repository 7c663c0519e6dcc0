# shopdesk. The targets are listed in README.md.

VERSION := 0.2.0
VENV ?= build/venv
MAKEFLAGS += --no-print-directory --no-builtin-rules
PARALLEL := $(MAKE) -j$(shell nproc)
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all built run clean FORCE

# Asked for on first use, since `make run` may have to install them first.
LIBRARIES := glib-2.0 gmime-3.0 json-c libcurl libpq libsodium fcgi libxml-2.0 lept icu-uc icu-i18n \
	md4c-html libzip
LIBRARY_FLAGS = $(eval LIBRARY_FLAGS := \
	$$(patsubst -I%,-isystem %,$$(shell pkg-config --cflags $(LIBRARIES))))$(LIBRARY_FLAGS)
LDLIBS = $(shell pkg-config --libs $(LIBRARIES)) -lcsv -lstemmer -lm

LANGUAGE = -std=gnu17 -D_GNU_SOURCE -DVERSION='"$(VERSION)"' -Ifcgi-app -Ibuild $(LIBRARY_FLAGS)
WARNINGS := -Wall -Wextra -Werror -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wno-missing-field-initializers
CFLAGS ?= -O2 -g
HARDEN := -fPIE -fstack-protector-strong -fstack-clash-protection -D_FORTIFY_SOURCE=2
HARDEN_LINK := -pie -Wl,-z,relro,-z,now,--as-needed
SANITIZE := -O0 -g -fsanitize=address,undefined -fno-sanitize-recover=all

SOURCES := $(wildcard fcgi-app/*.c fcgi-app/*/*.c fcgi-app/*/*/*.c)
OBJECTS := $(SOURCES:%.c=build/release/%.o)
CHECKED_OBJECTS := $(SOURCES:%.c=build/checked/%.o)

all:
	@deploy/install-packages run
	@$(PARALLEL) built

built: build/shopdesk assets
	@:

run: all
	@exec build/shopdesk up

build/shopdesk: $(OBJECTS)
	@echo "  LINK  $@"
	@$(CC) $(HARDEN_LINK) $(LDFLAGS) -o $@ $^ $(LDLIBS)

# The same program under ASan and UBSan, for the tests.
build/shopdesk-checked: $(CHECKED_OBJECTS)
	@echo "  LINK  $@"
	@$(CC) $(SANITIZE) -o $@ $^ $(LDLIBS)

# A file adds its tool, route table or command to the program by defining it: these lists
# hold one ENTRY(symbol) for each such definition, and change only when the set does.
LISTS := build/tools.list build/routes.list build/commands.list
$(LISTS): build/%s.list: FORCE
	@mkdir -p build
	@sed -n 's/^const struct $(*:s=) \([a-z][a-z0-9_]*\).* = {$$/ENTRY(\1)/p' $(sort $(SOURCES)) >$@.$$$$; \
		if cmp -s $@.$$$$ $@; then rm $@.$$$$; else mv $@.$$$$ $@; fi

# The encoder's arithmetic is vectorised, and in the tests too: unoptimised, it takes seconds a turn.
KERNELS := fcgi-app/search/bert/kernels.o fcgi-app/search/bert/dense.o
$(KERNELS:%=build/release/%): override CFLAGS += -O3 -ffast-math
$(filter build/checked/fcgi-app/search/%,$(CHECKED_OBJECTS)): SANITIZE += -O1
$(KERNELS:%=build/checked/%): SANITIZE := -O3 -ffast-math -g

# A new version must reach the files that name it, or an older `migrate` would not know to refuse.
VERSIONED := $(patsubst %.c,%.o,$(shell grep -lw VERSION $(SOURCES)))
$(VERSIONED:%=build/release/%) $(VERSIONED:%=build/checked/%): Makefile

build/release/%.o: %.c | $(LISTS)
	@mkdir -p $(@D)
	@echo "  CC    $<"
	@$(CC) $(LANGUAGE) $(WARNINGS) $(HARDEN) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

build/checked/%.o: %.c | $(LISTS)
	@mkdir -p $(@D)
	@$(CC) $(LANGUAGE) $(WARNINGS) $(SANITIZE) -MMD -MP -c -o $@ $<

clean:
	rm -rf build static/vendor

.PHONY: assets
include $(wildcard .ci/*.mk static/*.mk deploy/*.mk tests/*.mk tests/*/*.mk)
-include $(OBJECTS:.o=.d) $(CHECKED_OBJECTS:.o=.d)
