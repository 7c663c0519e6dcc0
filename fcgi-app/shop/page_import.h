/* Imports pages from this host's files or from an address, with the admin's login. */
#pragma once

#include "shop/page_fetch.h"

struct page_import {
    struct page_fetch fetch; /* its `hear` is required, and hears of files too */
    json_object *sources;    /* gains all that is named or found, read or not */
};

/* `place` is a file, a folder or an address. */
bool page_import(const struct page_import *run, const char *place, GError **error);
