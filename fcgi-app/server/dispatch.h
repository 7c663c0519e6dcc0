/* Serves one FastCGI request: route, access, body, handler, reply and log line. */
#pragma once

#include "server/route.h"

/* What a worker serves. The routes of a pool whose `db` is NULL are not served here. */
struct site {
    const Settings *settings;
    const struct route *const *routes;
    const char *schema_version; /* the one that this program was shipped with */
    struct {
        Db *db;
        struct services *services;
        struct scoreboard *board; /* NULL without a supervisor */
    } pools[POOL_COUNT];
};

/* The caller has accepted the request, and finishes it afterwards. */
void dispatch(const struct site *site, struct FCGX_Request *fcgi);
