/* Who may use a route. */
#pragma once

#include "server/route.h"

#define SESSION_COOKIE "shopdesk_session"

/* Refuses with 401 or 403, or lets the request through and, for staff, sets req->session. */
bool access_check(struct request *req, GError **error);

/* The API token, or else the console's cookie, or NULL. */
char *access_credential(const struct request *req);

/* The console's cookie, or NULL. */
char *access_cookie(const struct request *req);

/* What a page holding that cookie must send as X-CSRF-Token to change anything. */
char *access_csrf_token(const char *cookie);
