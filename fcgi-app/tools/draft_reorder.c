/* Drafts what to order. The arithmetic is internal.reorder_needs's. */
#include "agent/tool.h"

static json_object *run(const struct tool_call *call, GError **error)
{
    json_object *draft = db_call(call->db, "select agent.draft_reorder($1)",
                                 DB_ARGS(call->turn->staff_session), error);

    if (draft && json_length(json_get(draft, "rows")) == 0)
        json_set_text(
            draft, "question",
            "Nothing needs ordering: with what is on order, every product is above its threshold.");
    return draft;
}

static void describe(json_object *draft, GString *out)
{
    size_t count = json_length(json_get(draft, "rows"));

    g_string_append_printf(out, "%zu product%s will run short.", count, count == 1 ? "" : "s");
}

const struct tool tool_draft_reorder = {
    .name = "draft_reorder",
    .about = "List what to order, from thresholds, sales, lead times and open orders.",
    .agents = AGENT_STOCK,
    .run = run,
    .describe = describe,
};
