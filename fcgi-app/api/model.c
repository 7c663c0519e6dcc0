/* For owners: whether the configured models work and why not, and what they are told. */
#include "agent/model/probe.h"
#include "server/route.h"
#include "tools/registry.h"

/* Within the time that nginx waits for a first byte. */
#define PROBE_SECONDS 50

static json_object *test_models(struct request *req, GError **error G_GNUC_UNUSED)
{
    g_autofree const struct tool **tools = tools_for(AGENT_SUPPORT);

    return model_probe(req->settings, req->db, tools, PROBE_SECONDS);
}

static json_object *model_ids(const Settings *settings)
{
    json_object *ids = json_object_new_array();

    for (char **id = settings->llm_models; settings->llm_base_url && *id; id++)
        json_object_array_add(ids, json_object_new_string(*id));
    return ids;
}

static json_object *get_settings(struct request *req, GError **error)
{
    g_autoptr(json_object) ids = model_ids(req->settings);

    return db_call(req->db, "select staff.get_model_settings($1, $2)",
                   DB_ARGS(req->session, json_dump(ids)), error);
}

static json_object *set_settings(struct request *req, GError **error)
{
    g_autoptr(json_object) ids = model_ids(req->settings);

    return db_call(req->db, "select staff.set_model_settings($1, $2, $3, $4)",
                   DB_ARGS(req->session, json_dump(ids), request_field(req, "language"),
                           request_field(req, "house_rules")),
                   error);
}

const struct route model_routes[] = {
    {"GET", "/api/staff/model", ACCESS_OWNER, get_settings},
    {"POST", "/api/staff/model", ACCESS_OWNER, set_settings,
     FIELDS({"language", FIELD_TEXT}, {"house_rules", FIELD_TEXT, .max_chars = 1000})},
    {"POST", "/api/staff/model/test", ACCESS_OWNER, test_models, .pool = POOL_AGENT,
     .is_repeatable = true},
    {0},
};
