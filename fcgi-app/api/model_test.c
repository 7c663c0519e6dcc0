/* Lets an owner find out whether the configured models work, and why not. */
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

const struct route model_test_routes[] = {
    {"POST", "/api/staff/model/test", ACCESS_OWNER, test_models, .pool = POOL_AGENT,
     .is_repeatable = true},
    {0},
};
