#include "jobs/sync.h"

#include "base/log.h"
#include "shop/platform/errands.h"
#include "shop/platform/platform.h"
#include "shop/platform/pull.h"
#include "shop/platform/records.h"

#define NAP (G_TIME_SPAN_SECOND / 10)

static bool is_loopback(const char *url)
{
    g_autoptr(GUri) uri = g_uri_parse(url, 0, NULL);

    return uri && platform_is_loopback(g_uri_get_host(uri) ?: "");
}

/* Webhooks only make changes come sooner, so trouble with them is shown and stops nothing. */
static bool subscribe(Chore *self, Platform *platform, GError **error)
{
    const char *site = self->settings->public_url;
    g_autofree char *address = g_strconcat(site, "/api/webhooks/", platform->connector->name, NULL);
    g_autoptr(GError) trouble = NULL;

    if (!site || (is_loopback(site) && !is_loopback(platform->url)))
        g_set_error(&trouble, SHOPDESK_ERROR, ERROR_INVALID,
                    "PUBLIC_URL is not set to an address that %s can reach.",
                    platform->connector->title);
    else
        platform->connector->subscribe(platform, address, &trouble);
    return db_run(self->db, "select intake.note_subscription($1, $2)",
                  DB_ARGS(site, trouble ? trouble->message : NULL), error);
}

static bool inspect(Chore *self, Platform *platform, GError **error)
{
    return platform_inspect(platform, NULL, error) &&
           db_run(self->db, "select intake.note_inspection($1, $2)",
                  DB_ARGS(platform_stamp(platform), json_dump(connector_facts(platform))), error);
}

static bool pull(Chore *self, Platform *platform, GError **error)
{
    json_object *state = platform->state;
    bool wants_webhooks =
        json_get_bool(state, "subscription_is_due") ||
        (self->settings->public_url &&
         g_strcmp0(self->settings->public_url, json_get_text(state, "subscribed_site")));

    if (!db_run(self->db, "select intake.begin_pull()", DB_NO_ARGS, error))
        return false;

    bool pulled = (!json_get_bool(state, "inspection_is_due") || inspect(self, platform, error)) &&
                  errands_run(self->db, platform, error) &&
                  (!wants_webhooks || subscribe(self, platform, error)) &&
                  pull_changes(self->db, platform, error);

    if (pulled || chore_goes_on(self))
        db_run(self->db, "select intake.end_pull($1, $2)",
               DB_ARGS(platform_stamp(platform), pulled ? NULL : platform_trouble(*error)), NULL);
    return pulled;
}

/* With the lock held. The state is read anew, as another process may just have done the work. */
static bool work(Chore *self, bool is_asked, GError **error)
{
    g_autoptr(json_object) state = db_call(self->db, "select intake.platform()", DB_NO_ARGS, error);
    g_autoptr(Platform) platform = platform_new(state);
    if (!platform)
        return state;

    g_autofree char *old_pass = g_strdup(json_dump(json_get(state, "pass")));
    platform->stop = self->stop;

    bool is_done = is_asked || json_get_bool(state, "pull_is_due")
                       ? pull(self, platform, error)
                       : errands_run(self->db, platform, error);
    if (!g_str_equal(old_pass, json_dump(json_get(state, "pass"))))
        db_run(self->db, "select intake.keep_pass($1, $2)",
               DB_ARGS(platform_stamp(platform), json_dump(json_get(state, "pass"))), NULL);
    return is_done;
}

/* The lock has a connection of its own, so it goes the moment that this process dies. */
static bool work_alone(Chore *self, bool is_asked, GError **error)
{
    g_autoptr(Db) holder = db_new(self->settings->desk_database_url, "shopdesk-desk");
    if (!db_begin(holder, error))
        return false;

    for (;; g_usleep(NAP)) {
        g_autoptr(json_object) held =
            db_call(holder, "select intake.hold_platform()", DB_NO_ARGS, error);

        if (json_object_is_type(held, json_type_boolean) && json_object_get_boolean(held))
            return work(self, is_asked, error);
        if (!held || !is_asked)
            return held;
    }
}

static bool apply_deliveries(Chore *self, GError **error)
{
    g_autoptr(json_object) due =
        db_call(self->db, "select intake.due_deliveries()", DB_NO_ARGS, error);

    JSON_FOREACH (id, due) {
        g_autoptr(GError) failure = NULL;

        if (!chore_goes_on(self))
            break;
        if (!records_apply_delivery(self->db, json_object_get_string(id), NULL, &failure) &&
            failure->code == ERROR_INTERNAL)
            log_error("webhook %s: %s", json_object_get_string(id), failure->message);
    }
    return due;
}

static bool sync_what_is_due(Chore *self, GError **error)
{
    self->has_begun = self->has_begun || platform_adopt(self->settings, self->db, error);
    if (!self->has_begun)
        return false;

    g_autoptr(json_object) due =
        db_call(self->db, "select intake.platform_work()", DB_NO_ARGS, error);
    return due && (!json_get_bool(due, "deliveries") || apply_deliveries(self, error)) &&
           (!json_get_bool(due, "platform") || work_alone(self, false, error));
}

static bool sync_now(Chore *self, GError **error)
{
    if (!platform_adopt(self->settings, self->db, error) || !apply_deliveries(self, error))
        return false;

    g_autoptr(json_object) state = db_call(self->db, "select intake.platform()", DB_NO_ARGS, error);
    if (state && !json_get(state, "name"))
        return fail(error, ERROR_NOT_FOUND,
                    "No platform is connected. Connect one in the console, or set WOOCOMMERCE_URL "
                    "or SHOPIFY_URL with its keys.");
    return state && work_alone(self, true, error);
}

const struct chore_kind sync_chore = {"sync", sync_what_is_due, .is_desks = true};
const struct chore_kind sync_now_chore = {"sync", sync_now, .is_desks = true};
