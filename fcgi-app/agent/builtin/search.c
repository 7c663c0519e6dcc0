/* Everything that is neither an action nor small talk is looked up. */
#include "agent/builtin/plan.h"
#include "agent/builtin/recall.h"

static void look_up_product(Plan *plan, const char *name)
{
    plan_call(plan, "get_product_info", json_texts("product_name", name, NULL),
              "This is about a product, so I will check the catalogue.");
}

/* The product that "it" would mean, or NULL. */
static const char *product_in_mind(const Plan *plan)
{
    const Action *action = plan_find(plan, "get_product_info");
    const Step *step = turn_last_step(plan->turn, "get_product_info");
    json_object *products = step ? json_get(step->result, "products") : NULL;

    if (action)
        return json_get_text(action->input, "product_name");
    if (json_length(products) == 1)
        return json_get_text(json_at(products, 0), "name");
    return step && json_length(products) > 1 ? json_get_text(step->input, "product_name") : NULL;
}

/* "And its warranty?", "How much?" */
static bool follows_up_product(const Plan *plan, const Clause *clause)
{
    g_autofree char *subject = cues_remove(plan->cues, CUE_FILLER, clause->text);
    g_autofree char *rest = cues_remove(plan->cues, CUE_PRODUCT_DETAIL, subject);
    bool is_fresh =
        plan_find(plan, "get_product_info") || recall_step(plan->turn, "get_product_info");
    bool refers_back = cues_match(plan->cues, CUE_REFERS_BACK, clause->text);

    if (clause->intent > INTENT_ORDER || !product_in_mind(plan))
        return false;
    if (cues_match(plan->cues, CUE_PRODUCT_DETAIL, clause->text) && !*rest)
        return refers_back ||
               (is_fresh && !(clause->names_product && clause->intent == INTENT_PRODUCT));
    return refers_back && !clause->names_product &&
           (clause->intent == INTENT_PRODUCT ||
            (clause->intent == INTENT_OFF_TOPIC && is_fresh &&
             cues_match(plan->cues, CUE_PRODUCT_DETAIL, clause->text)));
}

static void plan_product(Plan *plan, const Clause *clause)
{
    g_autofree char *subject = cues_remove(plan->cues, CUE_FILLER, clause->text);
    g_autofree char *context = cues_remove(plan->cues, CUE_FILLER, plan->turn->message);

    if (cues_match(plan->cues, CUE_CONDITIONS, clause->text) || !*context)
        look_up_product(plan, clause->text);
    else
        look_up_product(plan, *subject ? subject : context);
}

bool plan_search(Plan *plan, const char *text, bool may_be_off_topic)
{
    if (follows_up_product(plan, plan->clause))
        look_up_product(plan, product_in_mind(plan));
    else if (may_be_off_topic)
        return false;
    else if (plan->clause->intent == INTENT_PRODUCT)
        plan_product(plan, plan->clause);
    else
        plan_call(plan, "search_faq", json_texts("query", text, NULL),
                  "This is about how the shop works, so I will search the FAQ.");
    return true;
}
