/* Where the site is reached. */
#pragma once

#include "base/settings.h"

/* HOST:PORT, with an IPv6 address in brackets. */
char *address_join(const char *host, int port);

/* The URL by which this host reaches HOST and PORT, with no trailing slash. */
char *address_local_url(const Settings *settings);

/* What links begin with: PUBLIC_URL, or else the local URL. */
char *address_site_url(const Settings *settings);
