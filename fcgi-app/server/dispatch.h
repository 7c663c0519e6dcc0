/* Serves one FastCGI request: route, access, body, handler, reply and log line. */
#pragma once

#include "server/route.h"

/* What a worker serves. The routes of a pool whose `db` is NULL are not served here. */
struct site {
    const Settings *settings;
    const struct route *const *routes;
    struct {
        Db *db;
        struct services *services;
    } pools[POOL_COUNT];
};

/* The caller has accepted the request, and finishes it afterwards. */
void dispatch(const struct site *site, struct FCGX_Request *fcgi);
