# `make install`, `make deb`, and `make test-package`, the slow proof of both.

PREFIX ?= /usr/local
SYSCONFDIR ?= $(if $(filter /usr /usr/local,$(PREFIX)),/etc,$(PREFIX)/etc)
CACHEDIR ?= $(if $(filter /etc,$(SYSCONFDIR)),/var/cache,$(PREFIX)/var/cache)
UNITDIR ?= $(PREFIX)/lib/systemd/system
SHARE = $(DESTDIR)$(PREFIX)/share/shopdesk
ETC = $(DESTDIR)$(SYSCONFDIR)
SHIPPED := sql data nginx $(wildcard $(addprefix static/,chat staff widget lib)) static/vendor
.PHONY: install deb test-package

# $(call place,FILE,TARGET,MODE) installs a file with the paths filled in; `keep` spares a target
# that exists, since the operator may have edited it.
place = sed -e 's|@PREFIX@|$(PREFIX)|g' -e 's|@SYSCONFDIR@|$(SYSCONFDIR)|g' \
	-e 's|@CACHEDIR@|$(CACHEDIR)|g' \
	-e 's|@VERSION@|$(VERSION)|g' $1 | install -D -m $(or $3,644) /dev/stdin "$2"
keep = [ -e "$2" ] || $(place)

install:
	@deploy/install-packages build
	@$(PARALLEL) built
	@echo "  COPY  $(DESTDIR)$(PREFIX)"
	@install -D build/shopdesk "$(DESTDIR)$(PREFIX)/bin/shopdesk"
	@rm -rf "$(SHARE)" && install -d "$(SHARE)"
	@tar -c --exclude='*.d.ts' --exclude=nginx/shopdesk.conf --mode=u=rwX,go=rX $(SHIPPED) | \
		tar -x -p --no-same-owner -C "$(SHARE)" && chmod 755 "$(SHARE)/static"
	@$(call place,deploy/create-database,$(SHARE)/create-database,755)
	@$(call place,deploy/apache/htaccess,$(SHARE)/apache/htaccess)
	@$(call place,deploy/apache/shopdesk.fcgi,$(SHARE)/apache/shopdesk.fcgi,755)
	@$(call place,deploy/shopdesk.1,$(DESTDIR)$(PREFIX)/share/man/man1/shopdesk.1)
	@$(call place,deploy/systemd/shopdesk.service,$(DESTDIR)$(UNITDIR)/shopdesk.service)
	@$(call place,deploy/systemd/shopdesk.socket,$(DESTDIR)$(UNITDIR)/shopdesk.socket)
	@install -D -m 644 -t "$(DESTDIR)$(PREFIX)/share/doc/shopdesk" docs/*.md docs/openapi.yaml
	@install -D -m 644 -t "$(ETC)/nginx/shopdesk" nginx/shopdesk/*.conf
	@$(call keep,nginx/shopdesk.conf,$(ETC)/nginx/sites-available/shopdesk)
	@$(call keep,deploy/shopdesk.conf,$(ETC)/shopdesk/shopdesk.conf,600)
	@$(call keep,deploy/logrotate,$(ETC)/logrotate.d/shopdesk)

# debhelper wants debian/ at the top of a tree, so it gets one of its own.
deb:
	@deploy/install-packages build deb
	@$(PARALLEL) built
	@rm -rf build/deb build/shopdesk_*.deb && mkdir build/deb && cp -r deploy/debian build/deb
	@sed -i "s/@VERSION@/$(VERSION)/; s/@DATE@/$$(date -R)/" build/deb/debian/changelog
	@cd build/deb && MAKEFLAGS= DEB_BUILD_OPTIONS=noautodbgsym debian/rules binary >log 2>&1 || \
		{ cat log; exit 1; }
	@ls build/shopdesk_*.deb

test-package: deb
	@deploy/install-packages test test-package
	@$(MAKE) $(VENV)/ready
	nice $(VENV)/bin/pytest -v tests/package
