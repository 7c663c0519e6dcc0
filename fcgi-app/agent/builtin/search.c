/* Everything that is neither an action nor small talk is looked up. */
#include "agent/builtin/plan.h"
#include "agent/search/finding.h"

static void plan_look_up(Plan *plan, enum tool_trait trait, const char *text, const char *thought)
{
    const struct tool *tool = tool_with(plan->turn->tools, trait);

    if (tool)
        plan_call(plan, tool->name, json_texts(tool->params->name, text, NULL), thought);
}

bool plan_search(Plan *plan, const char *text, bool may_be_off_topic)
{
    /* If this fails, the tool meets the same failure and reports it. */
    json_object *found = finding_for(plan->turn, text, NULL);
    bool has_product = json_length(json_get(found, "offers")) > 0;
    bool has_passage = json_length(json_get(found, "passages")) > 0;

    if (found && may_be_off_topic && !json_get_bool(found, "is_near"))
        return false;
    if (has_product ? !json_get_bool(found, "leads_with_passage")
                    : !has_passage && json_get_bool(found, "asks_for_product"))
        plan_look_up(plan, TOOL_FINDS_PRODUCTS, text, "thought.product");
    else
        plan_look_up(plan, TOOL_FINDS_TEXTS, text, "thought.policy");
    return true;
}
