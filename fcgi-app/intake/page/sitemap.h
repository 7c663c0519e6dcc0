/* Sitemaps, and which addresses may be followed from another. */
#pragma once

#include "base/error.h"

/* Appends what a sitemap lists to `pages`, and what an index of sitemaps lists to `sitemaps`. */
bool sitemap_read(GBytes *xml, GPtrArray *pages, GPtrArray *sitemaps, GError **error);

/* An http(s) address in its usual form, without a fragment. `base` may be NULL. */
char *address_resolve(const char *base, const char *text, GError **error);

/* Whether two resolved addresses have one host, and one port or each the usual one. */
bool address_is_same_site(const char *from, const char *to);

/* Whether it is a product, a list of them or the checkout: those facts come from the catalogue. */
bool address_is_storefront(const char *address);
