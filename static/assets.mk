# The browser's libraries, from npm by lockfile into static/vendor/, and its linters.

NPM_CI := npm ci --ignore-scripts --no-audit --no-fund --no-update-notifier --loglevel=error
NPM_FILES := static/tooling/package.json static/tooling/package-lock.json
VENDOR_ENTRIES := $(wildcard static/tooling/vendor/*)
VENDOR_LICENSED := preact htm markdown-it linkify-it mdurl entities uc.micro punycode.js \
	dompurify chart.js @kurkle/color lucide @fontsource-variable/inter
JS_TOOLS := $(CURDIR)/build/npm-lint/node_modules/.bin

assets: static/vendor/LICENSES.txt static/vendor/queries.md
	@:

# The console shows the manual's ready queries.
static/vendor/queries.md: docs/queries.md
	@install -D -m 644 $< $@

# Two trees, so that running the shop never downloads the linters.
build/npm/ready: NPM_OMIT := --omit=dev
build/npm/ready build/npm-lint/ready: $(NPM_FILES)
	@echo "  NPM   $(@D)"
	@mkdir -p $(@D)
	@cp $(NPM_FILES) $(@D)
	@cd $(@D) && $(NPM_CI) $(NPM_OMIT) >/dev/null
	@touch $@

static/vendor/LICENSES.txt: build/npm/ready $(VENDOR_ENTRIES)
	@echo "  PACK  $(@D)"
	@NODE_PATH=build/npm/node_modules build/npm/node_modules/.bin/esbuild $(VENDOR_ENTRIES) \
		--bundle --minify --format=esm --outdir=$(@D) --log-level=warning \
		--legal-comments=none --tsconfig-raw={}
	@cp build/npm/node_modules/@fontsource-variable/inter/files/inter-latin-wght-normal.woff2 $(@D)
	@cd build/npm/node_modules && tail -n +1 $(VENDOR_LICENSED:%=%/LICENSE*) >$(CURDIR)/$@

# tsc takes a bundle's types from its entry file, copied beside the packages that it names.
lint-js: assets build/npm-lint/ready
	@cp $(VENDOR_ENTRIES) build/npm-lint
	@for name in $(basename $(notdir $(VENDOR_ENTRIES))); do \
		echo "export * from '../../build/npm-lint/$$name.js';" >static/vendor/$$name.d.ts; done
	@cd static && $(JS_TOOLS)/biome check --error-on-warnings $(JS)
	@$(JS_TOOLS)/tsc --project static/tooling

# JS=staff/screens/inbox.js narrows Biome to some files or folders of static/.
format-js: build/npm-lint/ready
	@cd static && $(JS_TOOLS)/biome check --write $(JS)
