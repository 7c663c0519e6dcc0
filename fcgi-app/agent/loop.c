#include "agent/loop.h"

#include "agent/dialogue.h"
#include "agent/events.h"
#include "agent/progress.h"

static void decision_clear(Decision *decision)
{
    g_free(decision->thought);
    json_object_put(decision->input);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Decision, decision_clear)

/* A preview is one transaction, which must outlive a statement that is refused. */
static json_object *run_tool(const struct tool *tool, const struct tool_call *call, GError **error)
{
    if (!json_get_bool(call->turn->context, "is_preview"))
        return tool->run(call, error);
    if (!db_begin(call->db, error))
        return NULL;

    g_autoptr(json_object) result = tool->run(call, error);

    if (!result)
        db_rollback(call->db);
    return result && db_commit(call->db, error) ? g_steal_pointer(&result) : NULL;
}

/* A refusal is an observation like any other; only a fault ends the turn. */
static bool observe(Turn *turn, const struct tool *tool, Step *step, GError **error)
{
    const struct tool_call call = {turn->services->db, turn->id, turn, step->input};
    g_autoptr(GError) failure = NULL;

    if ((step->result = run_tool(tool, &call, &failure))) {
        GString *output = g_string_new(NULL);
        tool->describe(step->result, output);
        step->output = g_string_free(output, false);
    } else if (error_is_refusal(failure)) {
        step->result = json_texts("error", failure->message, NULL);
        step->output = g_strdup(failure->message);
    } else {
        g_propagate_prefixed_error(error, g_steal_pointer(&failure), "%s: ", tool->name);
    }
    return step->result != NULL;
}

static bool execute(Turn *turn, Decision *decision, GError **error)
{
    struct node node = event_node_enter(turn, "tool_executor");
    Step *step = g_new(Step, 1);

    *step = (Step){
        .tool = g_strdup(decision->tool->name),
        .thought = g_steal_pointer(&decision->thought),
        .input = g_steal_pointer(&decision->input),
        .started_at = node.entered_at,
    };
    event_tool_call(turn, step);

    /* The built-in planner searches in order to choose the tool, which then only fetches that. */
    bool searches = decision->tool->traits & (TOOL_FINDS_TEXTS | TOOL_FINDS_PRODUCTS);
    gint64 ahead_us = searches ? turn->searched_us : 0;
    bool ran = observe(turn, decision->tool, step, error);

    if (searches)
        turn->searched_us = 0;
    if (ran) {
        step->latency_ms = (double)(MAX(g_get_real_time() - step->started_at, 0) + ahead_us) / 1000;
        g_ptr_array_add(turn->steps, step);
        event_tool_result(turn, step);
    } else {
        step_free(step);
    }
    event_node_exit(turn, node, ran);
    return ran;
}

/* Picks the call, if any, that the customer's own words settle without a planner. */
static void route(Turn *turn, Decision *decision)
{
    struct node node = event_node_enter(turn, "router");

    for (const struct tool *const *tool = turn->tools; *tool && !decision->tool; tool++) {
        bool listens = (*tool)->by_router || (*tool)->traits & TOOL_HEARS_REPLIES;
        g_autoptr(json_object) input = listens ? (*tool)->recognise(turn) : NULL;

        if (input && (decision->input = tool_validate(*tool, input, NULL)))
            decision->tool = *tool;
    }
    event_node_exit(turn, node, true);
}

static void plan(Turn *turn, struct planner *planner, Decision *decision)
{
    struct node node = event_node_enter(turn, "agent");

    planner->decide(planner, turn, decision);
    if (decision->tool)
        turn_unsay(turn);
    event_thought(turn, decision->thought);
    event_node_exit(turn, node, true);
}

/* The latest step, if its tool claims the answer. */
static const Step *last_word(const Turn *turn)
{
    const Step *step = turn->steps->len ? turn->steps->pdata[turn->steps->len - 1] : NULL;
    const struct tool *tool = step ? tool_find(turn->tools, step->tool) : NULL;

    return tool && tool->has_last_word && tool->has_last_word(step->result) ? step : NULL;
}

static void amend(Turn *turn)
{
    for (guint i = 0; i < turn->steps->len; i++) {
        const Step *step = turn->steps->pdata[i];
        const struct tool *tool = tool_find(turn->tools, step->tool);

        if (tool->amend && !json_get(step->result, "error"))
            tool->amend(step->result, turn);
    }
}

static void respond(Turn *turn)
{
    struct node node = event_node_enter(turn, "responder");

    if (last_word(turn))
        tool_word(turn, last_word(turn), turn->answer);
    amend(turn);
    dialogue_remind(turn);
    event_node_exit(turn, node, true);
}

bool loop_run(Turn *turn, struct planner *planner, GError **error)
{
    g_auto(Decision) routed = {0};

    route(turn, &routed);
    turn->is_routed = routed.tool != NULL;
    if (routed.tool && !execute(turn, &routed, error))
        return false;

    while (!last_word(turn)) {
        g_auto(Decision) decision = {0};

        plan(turn, planner, &decision);
        if (!decision.tool)
            break;
        if (turn->steps->len == MAX_TOOL_CALLS)
            return fail(error, ERROR_INTERNAL, "The planner went past the limit of tool calls.");
        if (!execute(turn, &decision, error))
            return false;
    }

    respond(turn);
    return true;
}
