/* Signing in to a Microsoft 365 mailbox, by OAuth's device flow (RFC 8628). */
#pragma once

#include "base/json.h"
#include "clients/http.h"

/* An app that the owner has registered with Microsoft. */
struct microsoft_app {
    const char *login_url, *tenant, *client;
};

/* Gives {device_code, user_code, verification_uri, interval}. */
json_object *microsoft_begin(Http *http, const struct microsoft_app *app, GError **error);

/*
 * Both give {access_token, refresh_token, expires_in}; the first gives {} until the owner has
 * signed in. A refusal is ERROR_INVALID, in Microsoft's words.
 */
json_object *microsoft_finish(Http *http, const struct microsoft_app *app, const char *device_code,
                              GError **error);
json_object *microsoft_renew(Http *http, const struct microsoft_app *app, const char *refresh_token,
                             GError **error);
