#!/bin/sh
# Apache starts this with the FastCGI socket on descriptor 0.
exec "@PREFIX@/bin/shopdesk" --config "@SYSCONFDIR@/shopdesk/shopdesk.conf" serve
