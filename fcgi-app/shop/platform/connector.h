/*
 * The interface of a shop platform. A connector speaks its protocol and knows no database.
 *
 * A resource is "orders", "products" or "pages", and its records are those of
 * intake/import/platform.h; a page's is {id, title, url, html}. Times are seconds since the epoch,
 * by the platform's clock.
 *
 * Every error has a message for the owner, and none has a key. A refusal (4xx) means that the
 * platform said no, and did nothing. After ERROR_UNAVAILABLE a write may or may not have happened.
 */
#pragma once

#include <signal.h>

#include "base/json.h"
#include "clients/http.h"

typedef struct platform {
    const struct connector *connector;
    /* As intake.platform() gives it. The connector may set "pass", which is kept for it. */
    json_object *state;
    const char *url;
    json_object *keys; /* {key, secret, token} */
    Http *http;
    bool is_awaited;                   /* by a person, so nothing is tried twice */
    const volatile sig_atomic_t *stop; /* may be NULL */
} Platform;

/* Which records to list, newest first. */
struct listing {
    const char *resource;
    gint64 since;          /* only those changed after this, unless it is 0 */
    json_object *ids;      /* only these, which are at most 50 */
    bool is_bare;          /* give each record's id alone, and the "total" */
    json_object *position; /* the "next" of the page before */
};

struct connector {
    const char *name, *title;
    const char *signature_header, *topic_header; /* of its webhooks */

    /*
     * Tries the keys, and the right to write whichever of "orders" and "stock" are true in
     * `writes`. Fills in `facts`, which is the state's: "currency", "web_address", "notes" for the
     * owner, "order_days" if it shows only recent orders, and what the connector itself needs.
     */
    bool (*inspect)(Platform *platform, json_object *writes, json_object *facts, GError **error);

    /* In one request: the time of the "newest" change, and the "total" if it is known. */
    json_object *(*glance)(Platform *platform, const char *resource, gint64 since, GError **error);

    /*
     * One page: its "records", the "next" position unless it is the last, and perhaps the ids of
     * records that were "touched" in a way which the listing does not show. A record that stays
     * unchanged throughout a listing is on one of its pages, whatever happens to the others.
     */
    json_object *(*list)(Platform *platform, const struct listing *listing, GError **error);

    /* Sees to it that working webhooks lead to the address. */
    bool (*subscribe)(Platform *platform, const char *address, GError **error);

    /* These carry out a task, as intake.start_task() gives it. Repeating one does nothing more. */
    bool (*cancel)(Platform *platform, json_object *task, GError **error);
    bool (*readdress)(Platform *platform, json_object *task, GError **error);
    bool (*refund)(Platform *platform, json_object *task, GError **error);
    bool (*move_stock)(Platform *platform, json_object *task, GError **error);
};

extern const struct connector connector_shopify, connector_woocommerce;

/* For connectors. */

/* Sends one request. A write goes out at most once, and is seen through even during a stop. */
HttpResponse *connector_send(Platform *platform, struct http_request request, bool is_write,
                             GError **error);

/*
 * Waits and says yes if the request should be made again: when it was throttled, or was a read that
 * met a fault. `response` is NULL if none came.
 */
bool connector_repeats(Platform *platform, const HttpResponse *response, bool is_write, int tries);

/* Sleeps, and returns false if it was told to stop. */
bool connector_pause(Platform *platform, int milliseconds);

/* Sets the error for a response whose status is neither success nor the platform's own refusal. */
void *connector_blame(Platform *platform, const HttpResponse *response, GError **error);

/* Between seconds and ISO 8601. A time without a zone is UTC, and what is no time is 0. */
gint64 connector_seconds(const char *time);
char *connector_time(gint64 seconds);

/* What inspect() found, borrowed. */
json_object *connector_facts(const Platform *platform);

/* Adds a sentence for the owner to the facts. */
void connector_note(json_object *facts, const char *note);
