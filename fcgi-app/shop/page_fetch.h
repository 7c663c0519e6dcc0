/* Reads a page or a sitemap from its address. Nothing is fetched from any other host. */
#pragma once

#include <signal.h>

#include "clients/http.h"
#include "db/db.h"

struct page_fetch {
    Db *db;
    Http *http;
    const volatile sig_atomic_t *stop; /* optional */
    /* Optional. Hears of each page: "added", "updated" or "unchanged", or else the failure. */
    void (*hear)(const char *address, const char *outcome, const GError *failure, void *data);
    void *data;
};

/*
 * Refreshes an address that data.page has, and each page that it lists. A page that fails keeps
 * its text, and is marked. False if the address itself failed, or every page that it lists.
 */
bool page_fetch(const struct page_fetch *fetch, const char *address, GError **error);
