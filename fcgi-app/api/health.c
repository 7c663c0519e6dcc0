/* For the operator's tools: whether turns can be served, whether streams flow, and the metrics. */
#include "base/secret.h"
#include "db/migrate.h"
#include "server/dispatch.h"
#include "server/response.h"
#include "server/route.h"
#include "server/scoreboard.h"
#include "server/sse.h"

/* A model that is down does not count: the built-in planner answers then. */
static json_object *health(struct request *req, GError **error)
{
    if (!migrate_check(req->db, req->site->schema_version, error) ||
        !db_run(req->db, "select common.try_disk(256)", DB_NO_ARGS, error)) {
        (*error)->code = ERROR_UNAVAILABLE;
        return NULL;
    }
    return json_texts("status", "ok", "version", VERSION, NULL);
}

/* Stays open only while `shopdesk doctor` waits to see whether the first frame gets through. */
static json_object *probe_stream(struct request *req, GError **error)
{
    const char *frame = "{\"type\":\"probe\"}";

    sse_event(req, frame, strlen(frame));
    sse_flush(req, false);
    db_run(req->db, "select common.await_doctor()", DB_NO_ARGS, error);
    return NULL;
}

static void describe_pools(const struct site *site, GString *out)
{
    const char *const names[POOL_COUNT] = {[POOL_DESK] = "desk", [POOL_AGENT] = "agent"};
    struct census pools[POOL_COUNT];

    for (int pool = 0; pool < POOL_COUNT; pool++)
        pools[pool] = scoreboard_census(site->pools[pool].board);

    g_string_append(out, "# HELP shopdesk_workers This host's workers.\n"
                         "# TYPE shopdesk_workers gauge\n");
    for (int pool = 0; pool < POOL_COUNT; pool++)
        g_string_append_printf(out,
                               "shopdesk_workers{pool=\"%s\",state=\"busy\"} %d\n"
                               "shopdesk_workers{pool=\"%s\",state=\"idle\"} %d\n",
                               names[pool], pools[pool].seats[SEAT_BUSY], names[pool],
                               pools[pool].seats[SEAT_IDLE]);
    g_string_append_printf(out,
                           "# HELP shopdesk_turn_limit This host's CHAT_WORKERS.\n"
                           "# TYPE shopdesk_turn_limit gauge\n"
                           "shopdesk_turn_limit %d\n"
                           "# HELP shopdesk_turned_away_total Requests refused at that limit.\n"
                           "# TYPE shopdesk_turned_away_total counter\n"
                           "shopdesk_turned_away_total %" G_GUINT64_FORMAT "\n",
                           pools[POOL_AGENT].limit, pools[POOL_AGENT].refused);
}

/* A staff token would let the monitoring system read tickets, so this has a token of its own. */
static bool may_read_metrics(const struct request *req, GError **error)
{
    if (!req->settings->metrics_token)
        return fail(error, ERROR_NOT_FOUND, "Metrics are off until METRICS_TOKEN is set.");

    g_autofree char *expected = g_strconcat("Bearer ", req->settings->metrics_token, NULL);
    return secret_equal(request_header(req, "Authorization"), expected) ||
           fail(error, ERROR_UNAUTHENTICATED, "Send METRICS_TOKEN as a bearer token.");
}

static json_object *metrics(struct request *req, GError **error)
{
    if (!may_read_metrics(req, error))
        return NULL;

    g_autoptr(json_object) shop = db_call(req->db, "select common.metrics()", DB_NO_ARGS, error);
    if (!shop)
        return NULL;

    g_autoptr(GString) out = g_string_new(json_object_get_string(shop));
    if (req->site->pools[POOL_AGENT].board)
        describe_pools(req->site, out);
    response_begin(req, "text/plain; version=0.0.4; charset=utf-8");
    response_write(req, out->str, out->len);
    return NULL;
}

const struct route health_routes[] = {
    {"GET", "/api/health", ACCESS_PUBLIC, health},
    {"GET", "/api/health/stream", ACCESS_PUBLIC, probe_stream, .pool = POOL_AGENT},
    {"GET", "/api/metrics", ACCESS_PUBLIC, metrics},
    {0},
};
