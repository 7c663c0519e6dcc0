/* Puts the rows of the step before in the owner's queue. No tool can do more than that. */
#include "intake/scan/document.h"
#include "tools/stock/agent.h"

static json_object *run(const struct tool_call *call, GError **error)
{
    const Turn *turn = call->turn;
    const Step *draft = turn->steps->pdata[turn->steps->len - 1];
    g_autoptr(json_object) trace = stock_turn_trace(turn);
    GBytes *file = turn->attachment;
    g_autofree char *encoded =
        file ? g_base64_encode(g_bytes_get_data(file, NULL), g_bytes_get_size(file)) : NULL;

    return db_call(call->db, "select agent.propose_stock($1, $2, $3, $4, $5, $6, $7, $8)",
                   DB_ARGS(turn->staff_session, tool_arg(call, "kind"), tool_arg(call, "source"),
                           stock_turn_text(turn), json_dump(draft->result), json_dump(trace),
                           file ? document_type(file, NULL) : NULL, encoded),
                   error);
}

static void describe(json_object *proposal, GString *out)
{
    g_string_append_printf(out, "Proposal %s waits for the owner's approval. Stock is unchanged.",
                           json_get_text(proposal, "id"));
}

static const char *const kinds[] = {"stock", "bill", "reorder", NULL};

static const struct tool_param params[] = {
    {.name = "kind", .about = "What the rows are.", .required = true, .one_of = kinds},
    {.name = "source", .about = "How they came.", .required = true},
    {0},
};

const struct tool tool_propose_inventory_update = {
    .name = "propose_inventory_update",
    .about = "Store rows as a proposal for the owner to edit, approve or reject.",
    .agents = AGENT_STOCK,
    .params = params,
    .run = run,
    .describe = describe,
};
