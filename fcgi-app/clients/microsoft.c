#include "clients/microsoft.h"

#include <string.h>

#define TIMEOUT_MS 10000

static const char scope[] =
    "https://outlook.office.com/IMAP.AccessAsUser.All https://outlook.office.com/SMTP.Send "
    "offline_access";

/* `fields` are names and values in turn, ended by NULL. */
static json_object *ask(Http *http, const struct microsoft_app *app, const char *endpoint,
                        const char *const *fields, GError **error)
{
    g_autofree char *url =
        g_strjoin("/", app->login_url, app->tenant, "oauth2/v2.0", endpoint, NULL);
    g_autoptr(GString) form = g_string_new("client_id=");

    g_string_append_uri_escaped(form, app->client, NULL, false);
    for (; *fields; fields += 2) {
        g_string_append_printf(form, "&%s=", fields[0]);
        g_string_append_uri_escaped(form, fields[1], NULL, false);
    }

    const struct http_request request = {.url = url, .form = form->str, .timeout_ms = TIMEOUT_MS};
    g_autoptr(HttpResponse) response = http_send(http, &request, error);
    if (!response)
        return NULL;

    g_autoptr(json_object) reply = json_parse(response->body->str, response->body->len, NULL);
    const char *code = json_get_text(reply, "error");
    if (json_get(reply, "access_token") || json_get(reply, "device_code"))
        return g_steal_pointer(&reply);
    if (!code || response->status >= 500)
        return fail(error, ERROR_UNAVAILABLE, "Microsoft answered %d.", response->status);
    if (g_str_equal(code, "authorization_pending") || g_str_equal(code, "slow_down"))
        return json_object_new_object();

    /* The lines after the first are for tracing. */
    const char *why = json_get_text(reply, "error_description") ?: code;
    return fail(error, ERROR_INVALID, "Microsoft refused the sign-in: %.*s",
                (int)strcspn(why, "\r\n"), why);
}

json_object *microsoft_begin(Http *http, const struct microsoft_app *app, GError **error)
{
    return ask(http, app, "devicecode", (const char *[]){"scope", scope, NULL}, error);
}

json_object *microsoft_finish(Http *http, const struct microsoft_app *app, const char *device_code,
                              GError **error)
{
    const char *const fields[] = {"grant_type", "urn:ietf:params:oauth:grant-type:device_code",
                                  "device_code", device_code, NULL};
    return ask(http, app, "token", fields, error);
}

json_object *microsoft_renew(Http *http, const struct microsoft_app *app, const char *refresh_token,
                             GError **error)
{
    const char *const fields[] = {
        "grant_type", "refresh_token", "refresh_token", refresh_token, "scope", scope, NULL};
    return ask(http, app, "token", fields, error);
}
