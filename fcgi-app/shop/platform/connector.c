#include "shop/platform/connector.h"

#define TIMEOUT_MS 60000
#define AWAITED_TIMEOUT_MS 12000
#define MOST_THROTTLES 8
#define MOST_FAULTS 4
#define FIRST_WAIT_MS 200
#define LONGEST_WAIT_MS 30000
#define NAP_MS 100

static bool goes_on(void *data)
{
    const Platform *platform = data;

    return !platform->stop || !*platform->stop;
}

bool connector_pause(Platform *platform, int milliseconds)
{
    for (; milliseconds > 0 && goes_on(platform); milliseconds -= NAP_MS)
        g_usleep(MIN(milliseconds, NAP_MS) * 1000UL);
    return goes_on(platform);
}

HttpResponse *connector_send(Platform *platform, struct http_request request, bool is_write,
                             GError **error)
{
    request.timeout_ms = platform->is_awaited ? AWAITED_TIMEOUT_MS : TIMEOUT_MS;
    request.at_most_once = is_write;
    request.on_wait = is_write ? NULL : goes_on;
    request.data = platform;

    g_autoptr(HttpResponse) response = http_send(platform->http, &request, error);
    if (!response) {
        g_prefix_error(error, "%s did not answer: ", platform->url);
        return NULL;
    }
    if (!is_write && !goes_on(platform))
        return fail(error, ERROR_UNAVAILABLE, "The sync was stopped.");
    return g_steal_pointer(&response);
}

bool connector_repeats(Platform *platform, const HttpResponse *response, bool is_write, int tries)
{
    bool is_throttled = response && response->status == 429;
    bool is_fault = !response || response->status >= 500;
    int wait_ms = (response ? response->retry_after_ms : 0) ?: FIRST_WAIT_MS << (tries - 1);

    if (platform->is_awaited || wait_ms > LONGEST_WAIT_MS)
        return false;
    if (is_throttled ? tries < MOST_THROTTLES : is_fault && !is_write && tries < MOST_FAULTS)
        return connector_pause(platform, wait_ms);
    return false;
}

void *connector_blame(Platform *platform, const HttpResponse *response, GError **error)
{
    const char *url = platform->url, *title = platform->connector->title;
    int status = response->status;

    if (status / 100 == 3) {
        g_autoptr(GUri) target =
            g_uri_parse(http_last_header(platform->http, "Location") ?: "", 0, NULL);
        return fail(error, ERROR_UNREADABLE, "%s leads on to %s://%s. Give that address instead.",
                    url, target ? g_uri_get_scheme(target) : "https",
                    (target ? g_uri_get_host(target) : NULL) ?: "another site");
    }
    if (status == 429)
        return fail(error, ERROR_UNAVAILABLE, "%s asks for fewer requests. Try again shortly.",
                    url);
    if (status == 408 || status >= 500)
        return fail(error, ERROR_UNAVAILABLE, "%s has a fault of its own (HTTP %d).", url, status);
    if (status == 401 || status == 403)
        return fail(error, ERROR_UNREADABLE,
                    "Something in front of %s, such as a firewall or a site password, refuses "
                    "shopdesk (HTTP %d).",
                    url, status);
    return fail(error, status / 100 == 2 ? ERROR_UNAVAILABLE : ERROR_UNREADABLE,
                "%s does not answer as %s does (HTTP %d). Check the address.", url, title, status);
}

gint64 connector_seconds(const char *time)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) moment = time ? g_date_time_new_from_iso8601(time, utc) : NULL;

    return moment ? g_date_time_to_unix(moment) : 0;
}

char *connector_time(gint64 seconds)
{
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(seconds);

    return g_date_time_format_iso8601(moment);
}

json_object *connector_facts(const Platform *platform)
{
    return json_get(platform->state, "facts");
}

void connector_note(json_object *facts, const char *note)
{
    json_object_array_add(json_get(facts, "notes"), json_object_new_string(note));
}
